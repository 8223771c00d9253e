package dev.payonce.gateway.core.provider;

/** For {@code @DescribedAs}, on a {@link Provider} in an answer that can also be a peer bank. */
public interface ProviderOrPeer {}
