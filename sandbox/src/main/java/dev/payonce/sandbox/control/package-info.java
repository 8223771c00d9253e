/** What tests and pretend payers use to steer the sandbox. */
@NullMarked
package dev.payonce.sandbox.control;

import org.jspecify.annotations.NullMarked;
