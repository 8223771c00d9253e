/** What the rest of the gateway knows about a provider, and the list of them. */
@NullMarked
package dev.payonce.gateway.core.provider;

import org.jspecify.annotations.NullMarked;
