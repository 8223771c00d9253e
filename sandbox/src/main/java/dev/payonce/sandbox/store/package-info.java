/** What lets the sandbox outlive its process: JSON and append-only journals. */
@NullMarked
package dev.payonce.sandbox.store;

import org.jspecify.annotations.NullMarked;
