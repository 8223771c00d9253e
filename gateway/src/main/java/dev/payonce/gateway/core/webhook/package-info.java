/** Events, committed with the state that caused them and delivered as Standard Webhooks. */
@NullMarked
package dev.payonce.gateway.core.webhook;

import org.jspecify.annotations.NullMarked;
