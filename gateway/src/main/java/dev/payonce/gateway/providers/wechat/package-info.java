/** The connector for WeChat Pay API v3, for a direct merchant on the mainland. */
@NullMarked
package dev.payonce.gateway.providers.wechat;

import org.jspecify.annotations.NullMarked;
