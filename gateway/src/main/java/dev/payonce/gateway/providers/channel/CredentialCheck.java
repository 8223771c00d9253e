package dev.payonce.gateway.providers.channel;

import dev.payonce.gateway.core.provider.Provider;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Whether a channel's credentials work, by a harmless query to its provider. */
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
