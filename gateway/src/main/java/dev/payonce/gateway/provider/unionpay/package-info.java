/** UnionPay's QR payments for direct merchants, protocol version 5.1.0. */
@NullMarked
package dev.payonce.gateway.provider.unionpay;

import org.jspecify.annotations.NullMarked;
