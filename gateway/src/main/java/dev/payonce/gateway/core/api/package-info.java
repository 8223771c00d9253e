/** How a feature declares its operations. Nothing here knows of HTTP's own types. */
@NullMarked
package dev.payonce.gateway.core.api;

import org.jspecify.annotations.NullMarked;
