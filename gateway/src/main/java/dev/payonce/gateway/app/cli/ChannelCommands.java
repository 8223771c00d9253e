package dev.payonce.gateway.app.cli;

import dev.payonce.gateway.core.merchant.Merchants.Merchant;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.channel.Channel;
import dev.payonce.gateway.providers.channel.ChannelId;
import dev.payonce.gateway.providers.channel.ChannelPatch;
import dev.payonce.gateway.providers.channel.ChannelSpec;
import dev.payonce.gateway.providers.channel.Channels;
import dev.payonce.gateway.providers.channel.CredentialCheck;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "channel", description = "Adds, lists, switches and checks merchants' provider accounts.")
final class ChannelCommands {
    private record Listed(
            String merchant,
            @Nullable String merchantNo,
            Provider provider,
            String name,
            String payee,
            @Nullable URI url,
            int priority,
            boolean enabled,
            Map<String, String> tuning) {
        static Listed of(Merchant merchant, Channel channel) {
            ChannelSpec spec = channel.spec();
            return new Listed(
                    merchant.name(),
                    merchant.merchantNo(),
                    spec.provider(),
                    spec.name(),
                    channel.route().payee(),
                    spec.url(),
                    spec.priority(),
                    spec.enabled(),
                    new TreeMap<>(spec.tuning()));
        }
    }

    /** The options that name one channel. */
    static final class Which {
        @Option(
                names = "--merchant",
                paramLabel = "NAME",
                required = true,
                description = "Whose account it is." + MerchantCommands.WHICH)
        private String merchant;

        @Option(
                names = "--provider",
                paramLabel = "P",
                required = true,
                completionCandidates = ProviderNames.class,
                description = "One of ${COMPLETION-CANDIDATES}.")
        private Provider provider;

        @Option(names = "--name", paramLabel = "NAME", description = "The channel's own name. Default: main.")
        private String name = "main";

        private Listed setEnabled(boolean enabled, Why why, Location location) throws IOException {
            return put(location, (channels, id) -> channels.change(why.author(), id, ChannelPatch.enabled(enabled)));
        }

        private Listed put(Location location, BiFunction<Channels, ChannelId, Channel> change) throws IOException {
            return location.open(areas -> {
                Merchant owner = Installation.merchant(areas, merchant);
                return Listed.of(
                        owner, change.apply(areas.providers.channels, new ChannelId(owner.id(), provider, name)));
            });
        }
    }

    @Command(name = "add", description = "Adds a channel, or changes what is given of the one with that name.")
    void add(
            @Mixin Which which,
            @Mixin ChannelChanges changes,
            @Mixin Why why,
            @Mixin Location location,
            @Mixin Output output)
            throws IOException {
        ChannelPatch patch = changes.patch();
        output.one(which.put(location, (channels, id) -> channels.put(why.author(), id, patch)));
    }

    @Command(name = "list", description = "Lists the channels, without their credentials.")
    void list(
            @Option(
                            names = "--merchant",
                            paramLabel = "NAME",
                            description = "Only this merchant's." + MerchantCommands.WHICH)
                    @Nullable
                    String name,
            @Mixin Location location,
            @Mixin Output output)
            throws IOException {
        output.many(location.orDemo().open(areas -> {
            List<Merchant> merchants =
                    name == null ? areas.core.merchants.list() : List.of(Installation.merchant(areas, name));
            return merchants.stream()
                    .flatMap(merchant -> areas.providers.channels.of(merchant.id()).stream()
                            .map(channel -> Listed.of(merchant, channel)))
                    .toList();
        }));
    }

    @Command(name = "enable", description = "Lets a channel take new payments.")
    void enable(@Mixin Which which, @Mixin Why why, @Mixin Location location, @Mixin Output output) throws IOException {
        output.one(which.setEnabled(true, why, location));
    }

    @Command(name = "disable", description = "Sends a channel no new payments. It still follows up its old ones.")
    void disable(@Mixin Which which, @Mixin Why why, @Mixin Location location, @Mixin Output output)
            throws IOException {
        output.one(which.setEnabled(false, why, location));
    }

    @Command(name = "check", description = "Tries each channel with a harmless query. Exits 0 only if all work.")
    int check(@Mixin Books books, @Mixin Output output) throws IOException {
        List<CredentialCheck> results = books.open((areas, merchant) -> areas.providers.channels.of(merchant).stream()
                .map(CredentialCheck::on)
                .toList());
        if (results.isEmpty()) {
            throw Refusal.notFound("channel to check: the merchant has none");
        }
        output.many(results);
        return results.stream().allMatch(CredentialCheck::works) ? ExitCode.OK : ExitCode.SOFTWARE;
    }
}
