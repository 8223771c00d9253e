/** Events, committed with the state that caused them and delivered as Standard Webhooks. */
@NullMarked
package dev.payonce.gateway.webhook;

import org.jspecify.annotations.NullMarked;
