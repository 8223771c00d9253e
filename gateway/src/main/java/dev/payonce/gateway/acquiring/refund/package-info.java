/** Refunds that merchants ask for. */
@NullMarked
package dev.payonce.gateway.acquiring.refund;

import org.jspecify.annotations.NullMarked;
