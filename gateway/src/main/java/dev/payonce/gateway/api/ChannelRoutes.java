package dev.payonce.gateway.api;

import static dev.payonce.gateway.api.ApprovalRule.NO_APPROVAL;

import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.core.change.Changes;
import dev.payonce.gateway.core.merchant.Merchants;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.WebUrl;
import dev.payonce.gateway.providers.channel.Channel;
import dev.payonce.gateway.providers.channel.ChannelId;
import dev.payonce.gateway.providers.channel.ChannelPatch;
import dev.payonce.gateway.providers.channel.ChannelSpec;
import dev.payonce.gateway.providers.channel.Channels;
import dev.payonce.gateway.providers.channel.CredentialCheck;
import dev.payonce.gateway.providers.channel.Tuning;
import io.helidon.webserver.http.HttpRouting;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The operator's calls on merchants' provider accounts. Credentials go in, and only their names come out. */
public record ChannelRoutes(Channels channels, Merchants merchants, Changes changes) {
    private static final String CHANNELS = "/v1/admin/merchants/{merchant}/channels";
    private static final String CHANNEL = CHANNELS + "/{provider}/{name}";

    private static final int MAX_PRIORITY = 1_000_000;

    private record ProviderView(Provider provider, URI url, List<String> credentials, Map<String, Long> defaults) {}

    /** {@code tuning} is what the operator has set, and {@code table} is all that is in force. */
    private record ChannelView(
            long merchant,
            Provider provider,
            String name,
            String payee,
            @Nullable URI url,
            List<String> credentials,
            int priority,
            boolean enabled,
            boolean healthy,
            Map<String, Long> tuning,
            Map<String, Long> table,
            long version) {}

    public void register(HttpRouting.Builder routing, Guard guard) {
        routing.get("/v1/admin/providers", guard.allow(this::listProviders, Scope.ADMIN))
                .post(CHANNELS, guard.allow(this::create, NO_APPROVAL, Scope.ADMIN))
                .get(CHANNELS, guard.allow(this::list, Scope.ADMIN))
                .get(CHANNEL, guard.allow(this::get, Scope.ADMIN))
                .patch(CHANNEL, guard.allow(this::change, NO_APPROVAL, Scope.ADMIN))
                .post(CHANNEL + "/check", guard.allow(this::check, NO_APPROVAL, Scope.ADMIN));
    }

    private void listProviders(Call call) {
        call.query();
        call.answer(
                new Page<>(Provider.outside().stream().map(channels::protocol).toList(), null)
                        .map(protocol -> new ProviderView(
                                protocol.provider(),
                                protocol.url(),
                                protocol.credentials().stream().sorted().toList(),
                                Tuning.defaults(protocol).table())));
    }

    private void create(Call call) {
        Body body = call.ruleBody("provider", "name", "url", "credentials", "priority", "enabled", "tuning");
        var id = new ChannelId(call.merchantIn(merchants), Text.provider(body), body.text("name", 32));
        call.answerCreate(channels.create(call.author(), id, patch(body)).map(_ -> view(id)));
    }

    private void list(Call call) {
        call.query();
        MerchantId merchant = call.merchantIn(merchants);
        call.answer(new Page<>(channels.of(merchant), null)
                .map(channel -> view(new ChannelId(
                        merchant, channel.spec().provider(), channel.spec().name()))));
    }

    private void get(Call call) {
        call.query();
        call.answer(view(id(call)));
    }

    private void change(Call call) {
        ChannelPatch patch = patch(call.ruleBody("url", "credentials", "priority", "enabled", "tuning"));
        ChannelId id = id(call);
        channels.change(call.author(), id, patch);
        call.answer(view(id));
    }

    private void check(Call call) {
        call.body(Set.of());
        call.answer(CredentialCheck.on(channels.get(id(call))));
    }

    private static ChannelPatch patch(Body body) {
        return new ChannelPatch(
                body.has("url") ? WebUrl.parseRoot("url", body.text("url", WebUrl.MAX_ROOT_CHARS)) : null,
                body.assignments("credentials"),
                body.has("priority") ? (int) body.whole("priority", -MAX_PRIORITY, MAX_PRIORITY) : null,
                body.has("enabled") ? body.flag("enabled") : null,
                body.assignments("tuning"));
    }

    private ChannelId id(Call call) {
        return new ChannelId(
                call.merchantIn(merchants), Provider.chosen("provider", call.path("provider")), call.path("name"));
    }

    private ChannelView view(ChannelId id) {
        // The version is read first, so it is never newer than what is shown with it.
        long version = changes.version(id.rule());
        Channel channel = channels.get(id);
        ChannelSpec spec = channel.spec();
        var tuning = new TreeMap<String, Long>();
        spec.tuning().forEach((name, value) -> tuning.put(name, Long.valueOf(value)));
        return new ChannelView(
                id.merchant().value(),
                id.provider(),
                id.name(),
                channel.route().payee(),
                spec.url(),
                spec.credentials().keySet().stream().sorted().toList(),
                spec.priority(),
                spec.enabled(),
                channel.healthy(),
                tuning,
                channel.tuning().table(),
                version);
    }
}
