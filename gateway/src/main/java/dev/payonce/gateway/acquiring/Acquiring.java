package dev.payonce.gateway.acquiring;

import dev.payonce.gateway.acquiring.checkout.CheckoutPages;
import dev.payonce.gateway.acquiring.checkout.Checkouts;
import dev.payonce.gateway.acquiring.checkout.CodePages;
import dev.payonce.gateway.acquiring.checkout.CodeSales;
import dev.payonce.gateway.acquiring.compliance.Compliance;
import dev.payonce.gateway.acquiring.compliance.ComplianceApi;
import dev.payonce.gateway.acquiring.compliance.ReviewQueue;
import dev.payonce.gateway.acquiring.fx.Exchange;
import dev.payonce.gateway.acquiring.fx.QuoteApi;
import dev.payonce.gateway.acquiring.fx.RateApi;
import dev.payonce.gateway.acquiring.payment.AttemptDispatcher;
import dev.payonce.gateway.acquiring.payment.CallbackRoutes;
import dev.payonce.gateway.acquiring.payment.Callbacks;
import dev.payonce.gateway.acquiring.payment.Closing;
import dev.payonce.gateway.acquiring.payment.CreditExtension;
import dev.payonce.gateway.acquiring.payment.Duplicates;
import dev.payonce.gateway.acquiring.payment.ManualResolutionApi;
import dev.payonce.gateway.acquiring.payment.ManualResolutions;
import dev.payonce.gateway.acquiring.payment.Payment;
import dev.payonce.gateway.acquiring.payment.PaymentApi;
import dev.payonce.gateway.acquiring.payment.PaymentBook;
import dev.payonce.gateway.acquiring.payment.PaymentExtensions;
import dev.payonce.gateway.acquiring.payment.PaymentList;
import dev.payonce.gateway.acquiring.payment.PaymentLog;
import dev.payonce.gateway.acquiring.payment.PaymentMetrics;
import dev.payonce.gateway.acquiring.payment.PaymentTable;
import dev.payonce.gateway.acquiring.payment.PaymentViews;
import dev.payonce.gateway.acquiring.payment.PaymentWatchers;
import dev.payonce.gateway.acquiring.payment.Payments;
import dev.payonce.gateway.acquiring.payment.SignInApi;
import dev.payonce.gateway.acquiring.payment.StoreFeedApi;
import dev.payonce.gateway.acquiring.payout.Payout;
import dev.payonce.gateway.acquiring.payout.PayoutApi;
import dev.payonce.gateway.acquiring.payout.PayoutBook;
import dev.payonce.gateway.acquiring.payout.PayoutTable;
import dev.payonce.gateway.acquiring.payout.Payouts;
import dev.payonce.gateway.acquiring.refund.RefundApi;
import dev.payonce.gateway.acquiring.refund.RefundIndex;
import dev.payonce.gateway.acquiring.refund.Refunds;
import dev.payonce.gateway.acquiring.store.PrintedCodeApi;
import dev.payonce.gateway.acquiring.store.StoreApi;
import dev.payonce.gateway.acquiring.store.StoreFeed;
import dev.payonce.gateway.acquiring.store.Stores;
import dev.payonce.gateway.acquiring.till.TillPage;
import dev.payonce.gateway.acquiring.voucher.Vouchers;
import dev.payonce.gateway.core.Core;
import dev.payonce.gateway.core.degradation.AdmissionControl;
import dev.payonce.gateway.core.degradation.RestoreHold;
import dev.payonce.gateway.core.instruction.Counterparties;
import dev.payonce.gateway.core.instruction.EvidenceLog;
import dev.payonce.gateway.core.instruction.Lifecycle;
import dev.payonce.gateway.infra.Infra;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Watchers;
import dev.payonce.gateway.providers.Providers;
import dev.payonce.gateway.providers.channel.Routing;
import java.time.InstantSource;

/** Wires acquiring. */
public final class Acquiring {
    public final PaymentExtensions extensions = new PaymentExtensions();
    public final Stores stores;
    public final PaymentTable table;
    public final PaymentBook book;
    public final Lifecycle<Payment> lifecycle;
    public final Payments payments;

    public final PayoutTable payoutTable;
    public final Lifecycle<Payout> payoutLifecycle;
    public final Payouts payouts;
    public final Vouchers vouchers;
    public final Exchange exchange;
    public final Compliance compliance;

    public Acquiring(Infra infra, Core core, Providers providers) {
        Database database = infra.database;
        Commits commits = infra.commits;
        InstantSource clock = infra.clock;
        AdmissionControl admission = core.degradation.admissionControl;
        Routing routing = providers.routing;
        Counterparties counterparties = RestoreHold.before(routing, core.switches);

        stores = new Stores(database, infra.broadcasts, core.changes, clock);
        var feed = new StoreFeed(database, infra.broadcasts);
        table = new PaymentTable(database);
        var watches = new PaymentWatchers(table, infra.broadcasts);
        var views = new PaymentViews(core.publicUrl, infra.vault, core.degradation.queue);
        book = new PaymentBook(table, views, core.webhooks, watches, feed, extensions);
        lifecycle = new Lifecycle<>("payment", book, counterparties, commits, infra.jobs, clock);
        var closing = new Closing(table, book, watches, lifecycle, infra.jobs, commits, clock);
        var dispatcher = new AttemptDispatcher(table, book, lifecycle, routing, admission, infra.jobs);
        payments = new Payments(
                table,
                book,
                new Duplicates(database),
                watches,
                lifecycle,
                dispatcher,
                closing,
                routing,
                stores,
                extensions,
                infra.vault,
                clock);

        payoutTable = new PayoutTable(database, infra.vault);
        var payoutWatchers = new Watchers<>(infra.broadcasts, "payout", payoutTable::get, Payout::version);
        var payoutBook = new PayoutBook(payoutTable, core.webhooks, payoutWatchers);
        payoutLifecycle =
                new Lifecycle<>("payout", payoutBook, payoutBook.guarding(counterparties), commits, infra.jobs, clock);
        payouts = new Payouts(payoutTable, payoutBook, payoutWatchers, payoutLifecycle, routing, clock);

        vouchers = new Vouchers(infra, core);
        exchange = new Exchange(database, infra.broadcasts, commits, core.changes, core.switches, clock);
        var reviews = new ReviewQueue(database, commits, table, book, infra.vault);
        compliance =
                new Compliance(reviews, database, infra.broadcasts, core.changes, core.switches, infra.vault, clock);

        // A voucher lowers the price before it is converted, and the checks see what the payer is charged.
        extensions.add(new PaymentMetrics(core.metrics));
        extensions.add(vouchers.extension);
        extensions.add(new CreditExtension(admission::requireMarketing));
        extensions.add(exchange);
        extensions.add(compliance);

        var checkouts = new Checkouts(
                table, payments, closing, providers.channels, providers.signIns, admission, infra.vault, clock);
        var log = new PaymentLog(database, commits, core.events, core.metrics, extensions, clock);
        var refundIndex = new RefundIndex(database);
        var refunds = new Refunds(refundIndex, table, book, watches, lifecycle, routing, clock);
        var callbacks = new Callbacks(providers.channels, database, lifecycle, payoutLifecycle, commits, clock);
        core.routes.addApi(
                new PaymentApi(payments, extensions, closing, watches, new PaymentList(database, table), log, views),
                new SignInApi(providers.signIns),
                new RefundApi(refunds, refundIndex, table),
                new PayoutApi(payouts, payoutTable, new EvidenceLog(database)),
                new ManualResolutionApi(new ManualResolutions(database, lifecycle, payoutLifecycle)),
                new StoreApi(stores, core.publicUrl),
                new PrintedCodeApi(stores, core.publicUrl),
                new StoreFeedApi(stores, feed, table, views),
                new QuoteApi(exchange.quotes),
                new RateApi(exchange.rates, clock),
                new ComplianceApi(compliance.list, reviews, clock));
        core.routes.add(new CallbackRoutes(callbacks)::register);
        core.routes.add(new CheckoutPages(checkouts, table, watches, views, stores, core.publicUrl)::register);
        core.routes.add(new CodePages(new CodeSales(table, payments, infra.vault, clock), stores, views)::register);
        core.routes.add(TillPage::register);
        infra.onStop(watches::close);
        infra.onStop(payoutWatchers::close);
        infra.onStop(feed::close);
    }
}
