/** Channels to providers: their accounts, health and limits, and what a connector must do. */
@NullMarked
package dev.payonce.gateway.providers.channel;

import org.jspecify.annotations.NullMarked;
