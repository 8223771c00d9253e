/** UnionPay's all-channel gateway, version 5.1.0. */
@NullMarked
package dev.payonce.sandbox.unionpay;

import org.jspecify.annotations.NullMarked;
