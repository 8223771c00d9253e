/** HTTP calls to providers and to merchants' endpoints. */
@NullMarked
package dev.payonce.gateway.outbound;

import org.jspecify.annotations.NullMarked;
