/** Reads daily bills and fund statements in constant memory, in the formats that their providers state. */
@NullMarked
package dev.payonce.gateway.providers.bill;

import org.jspecify.annotations.NullMarked;
