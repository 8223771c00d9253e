package dev.payonce.gateway.clearing;

import dev.payonce.gateway.acquiring.Acquiring;
import dev.payonce.gateway.clearing.reconciliation.BillApi;
import dev.payonce.gateway.clearing.reconciliation.BillEvidence;
import dev.payonce.gateway.clearing.reconciliation.BillSchedule;
import dev.payonce.gateway.clearing.reconciliation.BillTable;
import dev.payonce.gateway.clearing.reconciliation.Discrepancies;
import dev.payonce.gateway.clearing.reconciliation.DiscrepancyApi;
import dev.payonce.gateway.clearing.reconciliation.DiscrepancyFollowUps;
import dev.payonce.gateway.clearing.reconciliation.Importer;
import dev.payonce.gateway.clearing.reconciliation.PeerBills;
import dev.payonce.gateway.clearing.reconciliation.ProviderAccounts;
import dev.payonce.gateway.clearing.reconciliation.Reconciliation;
import dev.payonce.gateway.clearing.report.Books;
import dev.payonce.gateway.clearing.report.DailyReport;
import dev.payonce.gateway.clearing.report.ReportApi;
import dev.payonce.gateway.clearing.report.StatementItems;
import dev.payonce.gateway.clearing.settlement.AccountHolders;
import dev.payonce.gateway.clearing.settlement.Advances;
import dev.payonce.gateway.clearing.settlement.Agreements;
import dev.payonce.gateway.clearing.settlement.BalanceApi;
import dev.payonce.gateway.clearing.settlement.Balances;
import dev.payonce.gateway.clearing.settlement.BusinessCalendar;
import dev.payonce.gateway.clearing.settlement.FollowUps;
import dev.payonce.gateway.clearing.settlement.Prices;
import dev.payonce.gateway.clearing.settlement.RefundLimit;
import dev.payonce.gateway.clearing.settlement.Remittances;
import dev.payonce.gateway.clearing.settlement.Settlement;
import dev.payonce.gateway.clearing.settlement.SettlementApi;
import dev.payonce.gateway.clearing.settlement.SettlementLock;
import dev.payonce.gateway.clearing.settlement.SettlementSchedule;
import dev.payonce.gateway.clearing.settlement.Statements;
import dev.payonce.gateway.clearing.settlement.TermsApi;
import dev.payonce.gateway.core.Core;
import dev.payonce.gateway.infra.Infra;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.providers.Providers;
import dev.payonce.gateway.providers.channel.PeerBanks;
import java.time.InstantSource;

/** Wires clearing. */
public final class Clearing {
    public final BillTable bills;
    public final Importer importer;
    public final Reconciliation reconciliation;
    public final Discrepancies discrepancies;
    public final Balances balances;
    public final Settlement settlement;
    public final SettlementSchedule settlementSchedule;
    public final DailyReport dailyReport;
    public final ReportApi reportApi;

    public Clearing(Infra infra, Core core, Providers providers, Acquiring acquiring, PeerBanks peerBanks) {
        Database database = infra.database;
        Commits commits = infra.commits;
        InstantSource clock = infra.clock;

        var accounts = new ProviderAccounts(providers.channels, database);
        var evidence = new BillEvidence(acquiring.book, acquiring.lifecycle, peerBanks, clock);
        bills = new BillTable(database);
        importer = new Importer(
                database, accounts, evidence, new DiscrepancyFollowUps(database, commits, infra.jobs, clock), clock);
        var peerBills = new PeerBills(peerBanks, bills, importer);
        reconciliation = new Reconciliation(accounts, bills, importer, peerBills);
        var billSchedule = new BillSchedule(reconciliation, peerBanks, database, commits, infra.jobs, clock);
        discrepancies = new Discrepancies(database, accounts, clock);
        core.routes.addApi(new BillApi(importer, bills, peerBills));
        core.routes.addApi(new DiscrepancyApi(discrepancies));

        var lock = new SettlementLock(database);
        var holders = new AccountHolders(database, providers.channels, core.changes, clock).restorable();
        balances = new Balances(database);
        var advances = new Advances(database, core.changes).restorable();
        var agreements = new Agreements(database, lock, infra.vault, providers.channels, holders, core.changes, clock)
                .restorable();
        var followUps = new FollowUps(
                database, agreements, balances, acquiring.payouts, core.webhooks, commits, infra.jobs, clock);
        var prices = new Prices(database, lock, core.changes).restorable();
        var calendar = new BusinessCalendar(database, core.changes).restorable();
        var statements = new Statements(database);

        settlement = new Settlement(database, lock, agreements, followUps, clock);
        settlementSchedule = new SettlementSchedule(settlement, calendar, infra.jobs, clock);

        core.routes.addApi(new BalanceApi(balances, advances, holders));
        core.routes.addApi(new TermsApi(agreements, prices, calendar, clock));
        core.routes.addApi(
                new SettlementApi(settlement, statements, new Remittances(database, commits, infra.jobs), clock));

        var items = new StatementItems(database, statements, infra.snapshots);
        dailyReport = new DailyReport(settlement);
        reportApi = new ReportApi(items, dailyReport, new Books(database, infra.snapshots), clock);
        core.routes.addApi(reportApi);

        acquiring.extensions.add(new RefundLimit(database, balances, holders));
        infra.onStart(billSchedule::start);
    }
}
