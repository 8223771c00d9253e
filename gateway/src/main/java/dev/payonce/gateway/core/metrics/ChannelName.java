package dev.payonce.gateway.core.metrics;

import dev.payonce.gateway.core.provider.Provider;

/** Which channel a call went through. */
public record ChannelName(long id, long merchant, Provider provider, String name) {}
