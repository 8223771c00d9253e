/** The HTTP API. It reads and checks requests and writes answers; the rules live elsewhere. */
@NullMarked
package dev.payonce.gateway.api;

import org.jspecify.annotations.NullMarked;
