/** Alipay's OpenAPI at {@code gateway.do}, in key and certificate modes. */
@NullMarked
package dev.payonce.sandbox.alipay;

import org.jspecify.annotations.NullMarked;
