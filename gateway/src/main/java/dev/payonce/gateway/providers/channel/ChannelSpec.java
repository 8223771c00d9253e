package dev.payonce.gateway.providers.channel;

import dev.payonce.gateway.core.change.Masked;
import dev.payonce.gateway.core.provider.Provider;
import java.net.URI;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How an operator sets up a channel: one provider account, reached at one host.
 *
 * @param url the provider's own host if null
 * @param priority the lowest is the primary, and the rest stand by in order
 * @param enabled whether it takes new payments; it follows up its old ones either way
 * @param tuning timeouts and limits that differ from the provider's defaults, by the names in {@link Tuning}
 */
public record ChannelSpec(
        Provider provider,
        String name,
        @Nullable URI url,
        Map<String, String> credentials,
        int priority,
        boolean enabled,
        Map<String, String> tuning)
        implements Masked {
    @Override
    public ChannelSpec masked(Mask mask) {
        var hidden = new TreeMap<>(credentials);
        hidden.replaceAll((_, secret) -> mask.of(secret));
        return new ChannelSpec(provider, name, url, hidden, priority, enabled, new TreeMap<>(tuning));
    }

    ChannelSpec at(URI host) {
        return new ChannelSpec(provider, name, host, credentials, priority, enabled, tuning);
    }

    @Override
    public String toString() {
        return provider.name() + "/" + name;
    }
}
