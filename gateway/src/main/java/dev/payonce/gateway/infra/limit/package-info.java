/** How a node shares its threads, its turns and its time between those who ask for them. */
@NullMarked
package dev.payonce.gateway.infra.limit;

import org.jspecify.annotations.NullMarked;
