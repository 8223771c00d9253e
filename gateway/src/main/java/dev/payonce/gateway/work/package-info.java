/** The one queue of due work, shared by all nodes through PostgreSQL. */
@NullMarked
package dev.payonce.gateway.work;

import org.jspecify.annotations.NullMarked;
