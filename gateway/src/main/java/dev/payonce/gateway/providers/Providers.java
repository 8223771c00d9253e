package dev.payonce.gateway.providers;

import dev.payonce.gateway.core.Core;
import dev.payonce.gateway.core.provider.ProviderScript;
import dev.payonce.gateway.infra.Infra;
import dev.payonce.gateway.providers.channel.ChannelApi;
import dev.payonce.gateway.providers.channel.Channels;
import dev.payonce.gateway.providers.channel.Routing;
import dev.payonce.gateway.providers.channel.SignIns;

/** Wires the merchants' channels to the providers. */
public final class Providers {
    public final Channels channels;
    public final Routing routing;
    public final SignIns signIns;

    public Providers(Infra infra, Core core) {
        channels = new Channels(
                infra.database,
                infra.broadcasts,
                core.changes,
                infra.vault,
                core.toProviders,
                core.publicUrl,
                infra.clock);
        core.alertMonitor.watchNode(channels::unhealthy);
        routing = new Routing(channels, core.metrics);
        signIns = new SignIns(routing);
        core.routes.add(ProviderScript::register);
        core.routes.addApi(new ChannelApi(channels, core.changes));
    }
}
