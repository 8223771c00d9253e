/** WeChat Pay API v3. */
@NullMarked
package dev.payonce.sandbox.wechat;

import org.jspecify.annotations.NullMarked;
