package dev.payonce.gateway.api;

import dev.payonce.gateway.app.Areas;
import dev.payonce.gateway.core.metrics.Overview;
import io.helidon.webserver.http.HttpRouting;

/** The routes that are not yet declared as operations. */
public final class LegacyCore {
    private LegacyCore() {}

    public static void register(Areas s, HttpRouting.Builder routing, Guard guard) {
        new WebhookRoutes(s.core.endpoints, s.core.events, s.core.webhooks).register(routing, guard);
        new AlertRoutes(s.core.alerts, s.core.destinations, s.core.webhookTargets).register(routing, guard);
        new OnboardingRoutes(s.core.merchants, s.core.keys, s.acquiring.stores).register(routing, guard);
        LegacyProviders.register(s, routing, guard);
        new ChangeRoutes(s.core.changes, s.core.switches, s.core.merchants).register(routing, guard);
        new MonitoringRoutes(s.core.metrics, new Overview(s.infra.database), s.core.degradation)
                .register(routing, guard);
    }
}
