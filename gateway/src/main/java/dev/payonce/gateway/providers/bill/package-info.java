/** Reads the providers' daily bills and fund statements, in constant memory. */
@NullMarked
package dev.payonce.gateway.providers.bill;

import org.jspecify.annotations.NullMarked;
