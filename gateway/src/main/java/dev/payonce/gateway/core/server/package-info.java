/** Serves the declared operations over HTTP, to callers who may use them. */
@NullMarked
package dev.payonce.gateway.core.server;

import org.jspecify.annotations.NullMarked;
