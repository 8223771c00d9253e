package dev.payonce.gateway.api;

import dev.payonce.gateway.app.Areas;
import dev.payonce.gateway.core.instruction.EvidenceLog;
import io.helidon.webserver.http.HttpRouting;

/** The routes that are not yet declared as operations. */
public final class LegacyAcquiring {
    private LegacyAcquiring() {}

    public static void register(Areas s, HttpRouting.Builder routing, Guard guard) {
        new SignInRoutes(s.providers.signIns).register(routing, guard);
        new StoreRoutes(s.acquiring.stores, s.acquiring.feed, s.acquiring.table, s.acquiring.views, s.core.publicUrl)
                .register(routing, guard);
        new VerdictRoutes(s.acquiring.resolutions).register(routing, guard);
        new CallbackRoutes(s.acquiring.callbacks).register(routing);
        new PayoutRoutes(s.acquiring.payouts, s.acquiring.payoutTable, new EvidenceLog(s.infra.database))
                .register(routing, guard);
        new VoucherRoutes(s.acquiring.vouchers, s.acquiring.voucherCodes, s.infra.clock).register(routing, guard);
        new FxRoutes(s.acquiring.exchange.rates, s.acquiring.exchange.quotes, s.infra.clock).register(routing, guard);
        new ComplianceRoutes(s.acquiring.compliance.list, s.acquiring.compliance.reviews, s.infra.clock)
                .register(routing, guard);
    }
}
