/** The connector for WeChat Pay API v3, for a direct merchant on the mainland. */
@NullMarked
package dev.payonce.gateway.provider.wechat;

import org.jspecify.annotations.NullMarked;
