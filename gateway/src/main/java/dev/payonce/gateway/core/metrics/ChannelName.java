package dev.payonce.gateway.core.metrics;

import dev.payonce.gateway.core.provider.Provider;

/**
 * Which channel a call went through.
 *
 * @param id The channel's id.
 * @param merchant The merchant that the channel belongs to.
 * @param provider The provider that the channel reaches.
 * @param name The channel's name.
 */
public record ChannelName(long id, long merchant, Provider provider, String name) {}
