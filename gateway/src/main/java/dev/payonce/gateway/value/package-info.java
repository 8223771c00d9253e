/** The small immutable values that every feature speaks in. */
@NullMarked
package dev.payonce.gateway.value;

import org.jspecify.annotations.NullMarked;
