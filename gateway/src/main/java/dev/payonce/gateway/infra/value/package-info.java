/** The small immutable values that every feature speaks in. */
@NullMarked
package dev.payonce.gateway.infra.value;

import org.jspecify.annotations.NullMarked;
