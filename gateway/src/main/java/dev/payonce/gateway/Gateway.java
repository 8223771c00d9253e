package dev.payonce.gateway;

import dev.payonce.gateway.api.AccountMoneyRoutes;
import dev.payonce.gateway.api.AccountRoutes;
import dev.payonce.gateway.api.AlertRoutes;
import dev.payonce.gateway.api.ApprovalRoutes;
import dev.payonce.gateway.api.BalanceRoutes;
import dev.payonce.gateway.api.BillRoutes;
import dev.payonce.gateway.api.CallbackRoutes;
import dev.payonce.gateway.api.CardRoutes;
import dev.payonce.gateway.api.ChangeRoutes;
import dev.payonce.gateway.api.ChannelRoutes;
import dev.payonce.gateway.api.ComplianceRoutes;
import dev.payonce.gateway.api.ConsoleRoutes;
import dev.payonce.gateway.api.DiscrepancyRoutes;
import dev.payonce.gateway.api.FxRoutes;
import dev.payonce.gateway.api.Guard;
import dev.payonce.gateway.api.HandoverRoutes;
import dev.payonce.gateway.api.MonitoringRoutes;
import dev.payonce.gateway.api.OfflineCardRoutes;
import dev.payonce.gateway.api.OfflineRoutes;
import dev.payonce.gateway.api.OnboardingRoutes;
import dev.payonce.gateway.api.OperatorRoutes;
import dev.payonce.gateway.api.PaymentRoutes;
import dev.payonce.gateway.api.PayoutRoutes;
import dev.payonce.gateway.api.PeerProtocolRoutes;
import dev.payonce.gateway.api.PeerRoutes;
import dev.payonce.gateway.api.Problems;
import dev.payonce.gateway.api.RefundRoutes;
import dev.payonce.gateway.api.RemittanceRoutes;
import dev.payonce.gateway.api.ReportRoutes;
import dev.payonce.gateway.api.SessionRoutes;
import dev.payonce.gateway.api.SettlementRoutes;
import dev.payonce.gateway.api.SignInRoutes;
import dev.payonce.gateway.api.StoreRoutes;
import dev.payonce.gateway.api.Timekeeper;
import dev.payonce.gateway.api.TransferRoutes;
import dev.payonce.gateway.api.Turnover;
import dev.payonce.gateway.api.UserRoutes;
import dev.payonce.gateway.api.VerdictRoutes;
import dev.payonce.gateway.api.VoucherRoutes;
import dev.payonce.gateway.api.WalletRoutes;
import dev.payonce.gateway.api.WebhookRoutes;
import dev.payonce.gateway.console.Entries;
import dev.payonce.gateway.console.Search;
import dev.payonce.gateway.instruction.EvidenceLog;
import dev.payonce.gateway.metrics.Overview;
import dev.payonce.gateway.reconciliation.Importer;
import dev.payonce.gateway.value.Refusal;
import dev.payonce.gateway.web.Assets;
import dev.payonce.gateway.web.ConsolePage;
import dev.payonce.gateway.web.ReferencePage;
import dev.payonce.gateway.web.TillPage;
import dev.payonce.gateway.web.checkout.CheckoutPages;
import dev.payonce.gateway.web.checkout.Checkouts;
import dev.payonce.gateway.web.checkout.CodePages;
import dev.payonce.gateway.web.checkout.CodeSales;
import io.helidon.common.tls.Tls;
import io.helidon.webserver.WebServer;
import io.helidon.webserver.http.HttpRouting;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One running node: the HTTP server and the due work. Nodes hold no state, and any number can share a database. */
public final class Gateway implements AutoCloseable {
    private static final Duration GRACE = Duration.ofSeconds(3);

    private final Services services;
    private final WebServer server;

    private Gateway(Services services, WebServer server) {
        this.services = services;
        this.server = server;
    }

    /** Starts serving. {@code extraRoutes} is for the demo's own pages, and is matched first. Production adds none. */
    public static Gateway start(
            Services services,
            InetSocketAddress address,
            @Nullable Tls tls,
            Consumer<HttpRouting.Builder> extraRoutes) {
        services.channels.checkTimeouts();
        var config = WebServer.builder()
                .address(address.getAddress())
                .port(address.getPort())
                .backlog(4096)
                .maxTcpConnections(Turnover.MAX_CONNECTIONS)
                .connectionOptions(socket -> socket.tcpNoDelay(true))
                .maxPayloadSize(Importer.MAX_FILE_BYTES)
                .shutdownHook(false)
                .shutdownGracePeriod(GRACE)
                .directHandlers(Problems.unrouted())
                .routing(routing -> {
                    routing.addFilter(new Turnover(Turnover.MAX_CONNECTIONS));
                    routing.addFilter(new Timekeeper(services.metrics));
                    extraRoutes.accept(routing);
                    route(services, routing);
                });
        if (tls != null) {
            config.tls(tls);
        }
        WebServer server = config.build().start();
        if (!server.isRunning()) {
            throw Refusal.invalid("port", address.getPort() + " cannot be listened on. Is it in use?");
        }
        services.retreat.start();
        services.work.start();
        services.billSchedule.start();
        services.lookout.start();
        return new Gateway(services, server);
    }

    static void route(Services s, HttpRouting.Builder routing) {
        Guard guard = s.guard;
        new PaymentRoutes(s.payments, s.closing, s.watches, s.paymentList, s.paymentLog, s.views)
                .register(routing, guard);
        new SignInRoutes(s.signIns).register(routing, guard);
        new StoreRoutes(s.stores, s.feed, s.table, s.views, s.publicUrl).register(routing, guard);
        new TransferRoutes(s.bank, s.storedValue.table, new EvidenceLog(s.database)).register(routing, guard);
        new PeerRoutes(s.bank.peers, s.bank.settleUps, s.peerBills).register(routing, guard);
        new PeerProtocolRoutes(s.bank.desk).register(routing);
        new VerdictRoutes(s.verdicts).register(routing, guard);
        new CallbackRoutes(s.callbacks).register(routing);
        new RefundRoutes(s.refunds, s.refundIndex, s.table).register(routing, guard);
        new BillRoutes(s.importer, s.bills).register(routing, guard);
        new DiscrepancyRoutes(s.discrepancies).register(routing, guard);
        new BalanceRoutes(s.balances, s.advances, s.settlement.agreements().holders(), s.merchants)
                .register(routing, guard);
        new AccountRoutes(s.storedValue, s.offline.debts, s.clock).register(routing, guard);
        new AccountMoneyRoutes(s.storedValue.table, s.storedValue.adjustments, s.storedValue.holds)
                .register(routing, guard);
        new PayoutRoutes(s.payouts, s.payoutTable, new EvidenceLog(s.database)).register(routing, guard);
        new SettlementRoutes(s.settlement, s.prices, s.calendar, s.merchants, s.clock).register(routing, guard);
        new ReportRoutes(s.statements, s.statementItems, s.dailyReport, s.books, s.clock).register(routing, guard);
        new VoucherRoutes(s.vouchers, s.voucherCodes, s.clock).register(routing, guard);
        new WebhookRoutes(s.endpoints, s.events, s.webhooks).register(routing, guard);
        new OperatorRoutes(s.database).register(routing);
        new HandoverRoutes(s.handovers).register(routing, guard);
        new AlertRoutes(s.alerts, s.destinations, s.webhookTargets).register(routing, guard);
        new OnboardingRoutes(s.merchants, s.keys, s.stores).register(routing, guard);
        new ChannelRoutes(s.channels, s.merchants, s.changes).register(routing, guard);
        new ChangeRoutes(s.changes, s.switches, s.merchants).register(routing, guard);
        new MonitoringRoutes(s.metrics, new Overview(s.database), s.retreat).register(routing, guard);
        new FxRoutes(s.exchange.rates, s.exchange.quotes, s.clock).register(routing, guard);
        new ComplianceRoutes(s.compliance.list, s.compliance.reviews, s.clock).register(routing, guard);
        new RemittanceRoutes(s.remittances, s.statements, s.clock).register(routing, guard);
        new WalletRoutes(s.wallet, s.offline.devices, s.storedValue.table, s.clock).register(routing, guard);
        var card = new CardRoutes(s.wallet, s.storedValue.table, s.storedValue.lines, s.stores, s.clock);
        card.register(routing);
        new OfflineRoutes(s.offline, s.storedValue.table).register(routing, guard);
        new OfflineCardRoutes(card, s.offline.devices, s.clock).register(routing);
        TillPage.register(routing);
        new SessionRoutes(s.staff.signIn, s.staff.sessions, s.browsers, s.merchants).register(routing);
        new UserRoutes(s.staff.users, s.merchants).register(routing, guard);
        new ApprovalRoutes(s.staff.approvals).register(routing, guard);
        new ConsoleRoutes(
                        s.totals, new Search(s.database), new Entries(s.database), s.inquiries, s.table, s.payoutTable)
                .register(routing, guard);
        ConsolePage.register(routing);
        ReferencePage.register(routing);
        var checkouts = new Checkouts(
                s.table, s.payments, s.closing, s.channels, s.signIns, s.retreat.entrance, s.vault, s.clock);
        new CheckoutPages(checkouts, s.table, s.watches, s.views, s.stores, s.publicUrl).register(routing);
        new CodePages(new CodeSales(s.table, s.payments, s.vault, s.clock), s.stores, s.views).register(routing);
        Assets.register(routing);
        Problems.register(routing);
    }

    /** Answers the requests that are under way, lets calls to providers come back, and closes the services. */
    @Override
    public void close() {
        services.watches.close();
        services.payoutWatchers.close();
        services.bank.watchers.close();
        services.feed.close();
        server.stop();
        services.close();
    }
}
