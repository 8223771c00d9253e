/** Refunds that merchants ask for. */
@NullMarked
package dev.payonce.gateway.refund;

import org.jspecify.annotations.NullMarked;
