package dev.payonce.gateway.providers.channel;

import static dev.payonce.gateway.core.api.Scope.ADMIN;
import static dev.payonce.gateway.infra.value.Refusal.Kind.CONFLICT;
import static dev.payonce.gateway.infra.value.Refusal.Kind.UNPROCESSABLE;

import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.NoApproval;
import dev.payonce.gateway.core.api.Refuses;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.core.change.Changes;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.providers.connector.Protocol;
import jakarta.validation.constraints.Pattern;
import java.util.List;
import java.util.Map;

/** The merchants' accounts at providers. Credentials go in, and only their names come out. */
@Tag("Channels")
public record ChannelApi(Channels channels, Changes changes) {
    private static final String CHANNELS = "/v1/admin/merchants/{merchant}/channels";
    private static final String CHANNEL = CHANNELS + "/{provider}/{name}";

    /**
     * What a channel to a provider needs, and what it starts with.
     *
     * @param provider The provider that this is about.
     * @param url The provider's usual host.
     * @param credentials The names of the credentials that a channel can have.
     * @param defaults The provider's own timeouts and limits.
     */
    record ProviderSetup(Provider provider, String url, List<String> credentials, Map<String, Long> defaults) {
        static ProviderSetup of(Protocol protocol) {
            return new ProviderSetup(
                    protocol.provider(),
                    protocol.url().toString(),
                    protocol.credentials().stream().sorted().toList(),
                    Tuning.defaults(protocol).table());
        }
    }

    /**
     * A new channel.
     *
     * @param provider The provider that the account is at.
     * @param name Your own name for the channel. A repeat with the same name and settings adds nothing.
     */
    record ChannelRequest(
            Provider provider,

            @Pattern(regexp = ChannelId.NAME, message = ChannelId.NAME_RULE)
            String name) {}

    /** List the providers, with their credentials' names and their own timeouts. */
    @Http("GET /v1/admin/providers")
    @Allow(ADMIN)
    Page<ProviderSetup> listProviders() {
        return Page.whole(Provider.outside()).map(channels::protocol).map(ProviderSetup::of);
    }

    /** Add a provider account. */
    @Http("POST " + CHANNELS)
    @Allow(ADMIN)
    @NoApproval
    @Refuses({CONFLICT, UNPROCESSABLE})
    Created<ChannelView> createChannel(
            MerchantId merchant, ChannelRequest request, ChannelChange settings, Author author) {
        var id = new ChannelId(merchant, request.provider(), request.name());
        return channels.create(author, id, settings.patch()).map(_ -> view(id));
    }

    /** List a merchant's channels. */
    @Http("GET " + CHANNELS)
    @Allow(ADMIN)
    Page<ChannelView> listChannels(MerchantId merchant) {
        return Page.whole(channels.of(merchant))
                .map(Channel::spec)
                .map(spec -> getChannel(merchant, spec.provider(), spec.name()));
    }

    /** Read a channel. */
    @Http("GET " + CHANNEL)
    @Allow(ADMIN)
    ChannelView getChannel(MerchantId merchant, Provider provider, String name) {
        return view(new ChannelId(merchant, provider, name));
    }

    /** Change some of a channel's settings. */
    @Http("PATCH " + CHANNEL)
    @Allow(ADMIN)
    @NoApproval
    @Refuses({CONFLICT, UNPROCESSABLE})
    ChannelView changeChannel(
            MerchantId merchant, Provider provider, String name, ChannelChange change, Author author) {
        var id = new ChannelId(merchant, provider, name);
        channels.change(author, id, change.patch());
        return view(id);
    }

    /** Try a channel's credentials with a harmless query. */
    @Http("POST " + CHANNEL + "/check")
    @Allow(ADMIN)
    @NoApproval
    CredentialCheck checkChannel(MerchantId merchant, Provider provider, String name) {
        return CredentialCheck.on(channels.get(new ChannelId(merchant, provider, name)));
    }

    private ChannelView view(ChannelId id) {
        // The version is read first, so it is never newer than what is shown with it.
        long version = changes.version(id.rule());
        return ChannelView.of(id.merchant(), channels.get(id), version);
    }
}
