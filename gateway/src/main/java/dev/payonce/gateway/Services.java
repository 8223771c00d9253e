package dev.payonce.gateway;

import dev.payonce.gateway.account.StoredValue;
import dev.payonce.gateway.alert.Alerts;
import dev.payonce.gateway.alert.Destinations;
import dev.payonce.gateway.alert.Lookout;
import dev.payonce.gateway.alert.Notices;
import dev.payonce.gateway.api.Browsers;
import dev.payonce.gateway.api.DualApproval;
import dev.payonce.gateway.api.Guard;
import dev.payonce.gateway.backup.Aftermath;
import dev.payonce.gateway.backup.Hold;
import dev.payonce.gateway.change.Changes;
import dev.payonce.gateway.change.Switches;
import dev.payonce.gateway.compliance.Compliance;
import dev.payonce.gateway.compliance.ReviewQueue;
import dev.payonce.gateway.console.Inquiries;
import dev.payonce.gateway.console.Totals;
import dev.payonce.gateway.database.Broadcasts;
import dev.payonce.gateway.database.Commits;
import dev.payonce.gateway.database.Database;
import dev.payonce.gateway.database.DatabaseClock;
import dev.payonce.gateway.database.Vault;
import dev.payonce.gateway.database.Watchers;
import dev.payonce.gateway.fx.Exchange;
import dev.payonce.gateway.handover.Handovers;
import dev.payonce.gateway.history.History;
import dev.payonce.gateway.instruction.Lifecycle;
import dev.payonce.gateway.merchant.ApiKeys;
import dev.payonce.gateway.merchant.Merchants;
import dev.payonce.gateway.metrics.Metrics;
import dev.payonce.gateway.offline.Offline;
import dev.payonce.gateway.offline.Surroundings;
import dev.payonce.gateway.outbound.Outbound;
import dev.payonce.gateway.payment.Callbacks;
import dev.payonce.gateway.payment.Closing;
import dev.payonce.gateway.payment.Counting;
import dev.payonce.gateway.payment.CreditRider;
import dev.payonce.gateway.payment.Departures;
import dev.payonce.gateway.payment.Duplicates;
import dev.payonce.gateway.payment.PaymentBook;
import dev.payonce.gateway.payment.PaymentList;
import dev.payonce.gateway.payment.PaymentLog;
import dev.payonce.gateway.payment.PaymentTable;
import dev.payonce.gateway.payment.Payments;
import dev.payonce.gateway.payment.Riders;
import dev.payonce.gateway.payment.Verdicts;
import dev.payonce.gateway.payment.Views;
import dev.payonce.gateway.payment.Watches;
import dev.payonce.gateway.payout.Payout;
import dev.payonce.gateway.payout.PayoutBook;
import dev.payonce.gateway.payout.PayoutId;
import dev.payonce.gateway.payout.PayoutTable;
import dev.payonce.gateway.payout.Payouts;
import dev.payonce.gateway.provider.Channels;
import dev.payonce.gateway.provider.Protocol;
import dev.payonce.gateway.provider.Routing;
import dev.payonce.gateway.provider.SignIns;
import dev.payonce.gateway.provider.alipay.Alipay;
import dev.payonce.gateway.provider.unionpay.UnionPay;
import dev.payonce.gateway.provider.wechat.WeChatPay;
import dev.payonce.gateway.reconciliation.Accounts;
import dev.payonce.gateway.reconciliation.BillEvidence;
import dev.payonce.gateway.reconciliation.BillSchedule;
import dev.payonce.gateway.reconciliation.BillTable;
import dev.payonce.gateway.reconciliation.Discrepancies;
import dev.payonce.gateway.reconciliation.Importer;
import dev.payonce.gateway.reconciliation.PeerBills;
import dev.payonce.gateway.reconciliation.Reconciliation;
import dev.payonce.gateway.reconciliation.Reviews;
import dev.payonce.gateway.refund.RefundIndex;
import dev.payonce.gateway.refund.Refunds;
import dev.payonce.gateway.report.Books;
import dev.payonce.gateway.report.DailyReport;
import dev.payonce.gateway.report.Snapshots;
import dev.payonce.gateway.report.StatementItems;
import dev.payonce.gateway.report.VoucherCodes;
import dev.payonce.gateway.retreat.Retreat;
import dev.payonce.gateway.settlement.AccountHolders;
import dev.payonce.gateway.settlement.Advances;
import dev.payonce.gateway.settlement.Agreements;
import dev.payonce.gateway.settlement.Balances;
import dev.payonce.gateway.settlement.BusinessCalendar;
import dev.payonce.gateway.settlement.Desk;
import dev.payonce.gateway.settlement.FollowUps;
import dev.payonce.gateway.settlement.Prices;
import dev.payonce.gateway.settlement.RefundLimit;
import dev.payonce.gateway.settlement.Remittances;
import dev.payonce.gateway.settlement.Settlement;
import dev.payonce.gateway.settlement.SettlementSchedule;
import dev.payonce.gateway.settlement.Statements;
import dev.payonce.gateway.staff.Staff;
import dev.payonce.gateway.store.StoreFeed;
import dev.payonce.gateway.store.Stores;
import dev.payonce.gateway.transfer.Bank;
import dev.payonce.gateway.transfer.Peers;
import dev.payonce.gateway.voucher.Vouchers;
import dev.payonce.gateway.wallet.Wallet;
import dev.payonce.gateway.webhook.Endpoints;
import dev.payonce.gateway.webhook.EventLog;
import dev.payonce.gateway.webhook.Targets;
import dev.payonce.gateway.webhook.Webhooks;
import dev.payonce.gateway.work.DueWork;
import java.net.URI;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/** Every feature, wired by hand in one place. Nothing here listens or claims work: {@link Gateway} starts that. */
public final class Services implements AutoCloseable {
    private static final List<Protocol> PROTOCOLS = List.of(WeChatPay.PROTOCOL, Alipay.PROTOCOL, UnionPay.PROTOCOL);

    public final InstantSource clock;
    public final URI publicUrl;
    public final Database database;
    public final Vault vault;
    public final Changes changes;
    public final Switches switches;
    public final Metrics metrics = new Metrics();
    public final Retreat retreat;
    public final Merchants merchants;
    public final ApiKeys keys;
    public final Channels channels;
    public final Endpoints endpoints;
    public final Alerts alerts;
    public final Lookout lookout;
    public final Stores stores;
    public final Payouts payouts;
    public final StoredValue storedValue;
    public final Wallet wallet;
    public final Offline offline;
    public final Vouchers vouchers;
    public final Exchange exchange;
    public final Compliance compliance;
    public final Bank bank;
    public final Balances balances;
    public final Advances advances;
    public final Settlement settlement;
    public final SettlementSchedule settlementSchedule;
    public final DailyReport dailyReport;
    public final Reconciliation reconciliation;
    public final Importer importer;
    public final BillTable bills;
    public final Discrepancies discrepancies;
    public final Staff staff;
    public final Guard guard;
    public final Totals totals;

    final DueWork work;
    final Destinations destinations;
    final Handovers handovers;
    final Targets webhookTargets;
    final EventLog events;
    final Webhooks webhooks;
    final Watches watches;
    final StoreFeed feed;
    final SignIns signIns;
    final PaymentTable table;
    final Views views;
    final Payments payments;
    final Closing closing;
    final PaymentList paymentList;
    final PaymentLog paymentLog;
    final Callbacks callbacks;
    final Verdicts verdicts;
    final RefundIndex refundIndex;
    final Refunds refunds;
    final Remittances remittances;
    final Prices prices;
    final BusinessCalendar calendar;
    final Statements statements;
    final StatementItems statementItems;
    final Books books;
    final VoucherCodes voucherCodes;
    final Browsers browsers;
    final Inquiries inquiries;
    final PayoutTable payoutTable;
    final Watchers<PayoutId, Payout> payoutWatchers;
    final BillSchedule billSchedule;
    final PeerBills peerBills;

    final Riders riders = new Riders();

    private final Deque<Runnable> closers = new ArrayDeque<>();

    /** Connects, migrates and checks the master key. {@code publicUrl} is how providers and payers reach the gateway. */
    public Services(String jdbcUrl, byte[] masterKey, URI publicUrl, Targets webhookTargets) {
        this.publicUrl = publicUrl;
        this.webhookTargets = webhookTargets;
        database = owned(Database.open(jdbcUrl), Database::close);
        try {
            vault = Vault.open(database, masterKey);
            clock = owned(new DatabaseClock(database, InstantSource.system()), DatabaseClock::close);
        } catch (RuntimeException e) {
            database.close();
            throw e;
        }
        Broadcasts broadcasts = owned(new Broadcasts(database), Broadcasts::close);
        metrics.gauge("hearing", "1 while this node hears the others' changes", () -> broadcasts.isHearing() ? 1 : 0);
        Commits commits = owned(new Commits(database), Commits::close);
        Outbound toProviders = owned(new Outbound(_ -> true), Outbound::close);
        Outbound toMerchants = owned(new Outbound(webhookTargets::allows), Outbound::close);
        events = new EventLog(database);
        table = new PaymentTable(database);
        var duplicates = new Duplicates(database);
        work = owned(new DueWork(database, commits), DueWork::close);

        changes = new Changes(database, vault, work, commits, clock);
        switches = owned(new Switches(database, changes), Switches::close);
        Aftermath.takeUp(database, switches, commits, clock);
        alerts = new Alerts(database, clock);
        retreat = owned(new Retreat(switches, database, alerts, metrics), Retreat::close);
        riders.add(new Counting(metrics));

        merchants = new Merchants(database, changes);
        keys = new ApiKeys(database, broadcasts, changes, vault, clock);
        lookout = owned(new Lookout(alerts, database, switches, work, clock), Lookout::close);
        destinations = new Destinations(database, changes, vault);
        Notices.sendFrom(work, commits, destinations, database, toMerchants, clock);
        channels = new Channels(PROTOCOLS, database, broadcasts, changes, vault, toProviders, publicUrl, clock);
        lookout.watchNode(channels::unhealthy);
        lookout.watchNode(retreat.controller::alerts);
        endpoints = new Endpoints(database, broadcasts, changes, vault, webhookTargets, clock);
        webhooks = new Webhooks(endpoints, events, toMerchants, commits, work, metrics, clock);

        var routing = new Routing(channels, metrics);
        storedValue = new StoredValue(database, commits, changes, webhooks, work, clock);
        riders.add(storedValue.topUpPayments);
        signIns = new SignIns(routing);
        stores = new Stores(database, broadcasts, changes, clock);
        feed = new StoreFeed(database, broadcasts);
        watches = new Watches(table, broadcasts);
        views = new Views(publicUrl, vault, retreat.line);
        // The first rider: it lowers what is due in the price's currency, before anything converts that.
        vouchers = new Vouchers(database, commits, vault, webhooks, retreat.entrance, clock);
        riders.add(vouchers.rider);
        riders.add(new CreditRider(retreat.entrance::requireMarketing));
        var book = new PaymentBook(table, views, webhooks, watches, feed, riders);
        var providers = Hold.before(routing, switches);
        var lifecycle = new Lifecycle<>("payment", book, providers, commits, work, clock);
        closing = new Closing(table, book, watches, lifecycle, work, commits, clock);
        var departures = new Departures(table, book, lifecycle, routing, retreat.entrance, work);
        payments = new Payments(
                table,
                book,
                duplicates,
                watches,
                lifecycle,
                departures,
                closing,
                routing,
                stores,
                riders,
                vault,
                clock);
        var around = new Surroundings(
                database, commits, vault, storedValue.table, channels, webhooks, changes, switches, work, clock);
        offline = new Offline(around, payments, retreat.entrance);
        riders.add(offline.debts);
        wallet = new Wallet(
                database, vault, channels, storedValue.table, table, lifecycle, offline::answer, publicUrl, clock);
        paymentList = new PaymentList(database, table);
        paymentLog = new PaymentLog(database, commits, events, metrics, riders, clock);
        payoutTable = new PayoutTable(database, vault);
        payoutWatchers = new Watchers<>(broadcasts, "payout", payoutTable::get, Payout::version);
        var payoutBook = new PayoutBook(payoutTable, webhooks, payoutWatchers);
        var payoutLifecycle =
                new Lifecycle<>("payout", payoutBook, payoutBook.guarding(providers), commits, work, clock);
        payouts = new Payouts(payoutTable, payoutBook, payoutWatchers, payoutLifecycle, routing, clock);
        callbacks = new Callbacks(channels, database, lifecycle, payoutLifecycle, commits, clock);
        verdicts = new Verdicts(database, lifecycle, payoutLifecycle);
        refundIndex = new RefundIndex(database);
        refunds = new Refunds(refundIndex, table, book, watches, lifecycle, routing, clock);

        // Conversion comes after whatever lowers the price, and the checks see what the payer is charged.
        exchange = new Exchange(database, broadcasts, commits, changes, switches, clock);
        compliance = new Compliance(
                new ReviewQueue(database, commits, table, book, vault),
                database,
                broadcasts,
                changes,
                switches,
                vault,
                clock);
        riders.add(exchange);
        riders.add(compliance);

        var peers = new Peers(database, broadcasts, changes, vault, webhookTargets, publicUrl, clock);
        bank = new Bank(
                peers, storedValue.table, toMerchants, webhooks, switches, database, broadcasts, commits, work, clock);

        var accounts = new Accounts(channels, database);
        var reviews = new Reviews(database, commits, work, clock);
        bills = new BillTable(database);
        importer = new Importer(
                database, accounts, new BillEvidence(book, lifecycle, bank.transfers, clock), reviews, clock);
        peerBills = new PeerBills(peers, bank.statements, bills, importer);
        reconciliation = new Reconciliation(accounts, bills, importer, peerBills);
        billSchedule = new BillSchedule(reconciliation, database, commits, work, clock);
        discrepancies = new Discrepancies(database, accounts, clock);

        var desk = new Desk(database);
        var holders = new AccountHolders(database, channels, changes, clock).restorable();
        balances = new Balances(database);
        advances = new Advances(database, changes).restorable();
        riders.add(new RefundLimit(database, balances, holders));
        var agreements = new Agreements(database, desk, vault, channels, holders, changes, clock).restorable();
        var followUps = new FollowUps(database, agreements, balances, payouts, webhooks, commits, work, clock);
        prices = new Prices(database, desk, changes).restorable();
        calendar = new BusinessCalendar(database, changes).restorable();
        statements = new Statements(database);
        remittances = new Remittances(database, commits, work);
        settlement = new Settlement(database, desk, agreements, followUps, clock);
        settlementSchedule = new SettlementSchedule(settlement, calendar, work, clock);
        var snapshots = new Snapshots(database);
        statementItems = new StatementItems(database, statements, snapshots);
        dailyReport = new DailyReport(settlement);
        books = new Books(database, snapshots);
        voucherCodes = new VoucherCodes(vouchers, snapshots, clock);

        staff = new Staff(database, vault, changes, switches, clock);
        browsers = new Browsers(staff.sessions, merchants, publicUrl);
        guard = new Guard(keys, browsers, new DualApproval(staff.approvals), retreat.entrance, clock);
        totals = new Totals(database, work, clock);
        History.keepWith(database, switches, work, clock);
        handovers = new Handovers(database, switches, totals, clock);
        inquiries = new Inquiries(lifecycle, payoutLifecycle);
    }

    private <T> T owned(T resource, Consumer<T> close) {
        closers.push(() -> close.accept(resource));
        return resource;
    }

    /** Closes in the reverse of the order of opening, so that running work can still commit. */
    @Override
    public void close() {
        while (!closers.isEmpty()) {
            closers.pop().run();
        }
    }
}
