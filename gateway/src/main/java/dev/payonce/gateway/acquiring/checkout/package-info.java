/** The payer's pages: the hosted checkout, and the amount form behind a printed code. */
@NullMarked
package dev.payonce.gateway.acquiring.checkout;

import org.jspecify.annotations.NullMarked;
