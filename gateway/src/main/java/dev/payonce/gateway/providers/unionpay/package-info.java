/** UnionPay's QR payments for direct merchants, protocol version 5.1.0. */
@NullMarked
package dev.payonce.gateway.providers.unionpay;

import org.jspecify.annotations.NullMarked;
