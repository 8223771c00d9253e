package dev.payonce.gateway.api;

import dev.payonce.gateway.app.Areas;
import io.helidon.webserver.http.HttpRouting;

/** The routes that are not yet declared as operations. */
public final class LegacyClearing {
    private LegacyClearing() {}

    public static void register(Areas s, HttpRouting.Builder routing, Guard guard) {
        new BillRoutes(s.clearing.importer, s.clearing.bills).register(routing, guard);
        new DiscrepancyRoutes(s.clearing.discrepancies).register(routing, guard);
        new BalanceRoutes(
                        s.clearing.balances,
                        s.clearing.advances,
                        s.clearing.settlement.agreements().holders(),
                        s.core.merchants)
                .register(routing, guard);
        new SettlementRoutes(
                        s.clearing.settlement, s.clearing.prices, s.clearing.calendar, s.core.merchants, s.infra.clock)
                .register(routing, guard);
        new ReportRoutes(
                        s.clearing.statements,
                        s.clearing.statementItems,
                        s.clearing.dailyReport,
                        s.clearing.books,
                        s.infra.clock)
                .register(routing, guard);
        new RemittanceRoutes(s.clearing.remittances, s.clearing.statements, s.infra.clock).register(routing, guard);
    }
}
