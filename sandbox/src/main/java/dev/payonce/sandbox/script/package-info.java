/** What a test has asked to go wrong. */
@NullMarked
package dev.payonce.sandbox.script;

import org.jspecify.annotations.NullMarked;
