/** Channels to providers: how their accounts are stored, their health and limits, and which one a call goes through. */
@NullMarked
package dev.payonce.gateway.providers.channel;

import org.jspecify.annotations.NullMarked;
