/** What the gateway gives up under overload, in order, and the controller that decides when. */
@NullMarked
package dev.payonce.gateway.core.degradation;

import org.jspecify.annotations.NullMarked;
