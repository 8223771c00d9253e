/** The providers' business days: what money moved in each, and what its bill says, in terms that fit all three. */
@NullMarked
package dev.payonce.sandbox.bills;

import org.jspecify.annotations.NullMarked;
