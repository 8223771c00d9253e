/** HTTP calls to providers and to merchants' endpoints. */
@NullMarked
package dev.payonce.gateway.infra.outbound;

import org.jspecify.annotations.NullMarked;
