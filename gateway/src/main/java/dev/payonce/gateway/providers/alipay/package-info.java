/** Alipay's OpenAPI (gateway.do), in key mode and certificate mode. */
@NullMarked
package dev.payonce.gateway.providers.alipay;

import org.jspecify.annotations.NullMarked;
