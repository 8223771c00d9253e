/** A running PayOnce and what surrounds it: its processes, its callers and the shop that it notifies. */
@NullMarked
package dev.payonce.drill.rig;

import org.jspecify.annotations.NullMarked;
