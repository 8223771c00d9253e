/** Typed records as the API's requests and answers: what their fields may hold, and how they are read. */
@NullMarked
package dev.payonce.gateway.infra.schema;

import org.jspecify.annotations.NullMarked;
