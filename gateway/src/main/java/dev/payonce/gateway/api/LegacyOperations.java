package dev.payonce.gateway.api;

import dev.payonce.gateway.app.Areas;
import dev.payonce.gateway.operations.console.LedgerEntries;
import dev.payonce.gateway.operations.console.Search;
import io.helidon.webserver.http.HttpRouting;

/** The routes that are not yet declared as operations. */
public final class LegacyOperations {
    private LegacyOperations() {}

    public static void register(Areas s, HttpRouting.Builder routing, Guard guard) {
        new HandoverRoutes(s.operations.handovers).register(routing, guard);
        new ConsoleRoutes(
                        s.operations.totals,
                        new Search(s.infra.database),
                        new LedgerEntries(s.infra.database),
                        s.operations.inquiries,
                        s.acquiring.table,
                        s.acquiring.payoutTable)
                .register(routing, guard);
    }
}
