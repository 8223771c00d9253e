/** Vouchers: a merchant's own discounts, each used no more often than it may be. */
@NullMarked
package dev.payonce.gateway.acquiring.voucher;

import org.jspecify.annotations.NullMarked;
