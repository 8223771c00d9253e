/** Alipay's OpenAPI (gateway.do), in key mode and certificate mode. */
@NullMarked
package dev.payonce.gateway.provider.alipay;

import org.jspecify.annotations.NullMarked;
