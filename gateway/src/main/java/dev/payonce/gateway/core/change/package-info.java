/** The one path by which run-time rules change, its hash-chained record, and the switches. */
@NullMarked
package dev.payonce.gateway.core.change;

import org.jspecify.annotations.NullMarked;
