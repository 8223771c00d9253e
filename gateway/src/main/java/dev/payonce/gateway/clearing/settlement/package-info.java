/** Prices what the bills have confirmed, and settles it with the merchant. */
@NullMarked
package dev.payonce.gateway.clearing.settlement;

import org.jspecify.annotations.NullMarked;
