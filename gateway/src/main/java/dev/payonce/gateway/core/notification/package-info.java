/** Sends alerts to the webhooks and chat bots of the people on call. */
@NullMarked
package dev.payonce.gateway.core.notification;

import org.jspecify.annotations.NullMarked;
