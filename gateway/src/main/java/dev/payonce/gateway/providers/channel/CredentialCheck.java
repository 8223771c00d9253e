package dev.payonce.gateway.providers.channel;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.schema.SchemaName;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Whether a channel's credentials work, by a harmless query to its provider.
 *
 * @param provider The provider that was queried.
 * @param name The channel that was checked.
 * @param works True if the provider accepted the credentials.
 * @param problem What went wrong. Null if the credentials work.
 */
@SchemaName("ChannelCheck")
public record CredentialCheck(
        Provider provider,
        String name,
        boolean works,
        @Nullable String problem) {
    public static CredentialCheck on(Channel channel) {
        Optional<String> problem = channel.check();
        return new CredentialCheck(
                channel.spec().provider(), channel.spec().name(), problem.isEmpty(), problem.orElse(null));
    }
}
