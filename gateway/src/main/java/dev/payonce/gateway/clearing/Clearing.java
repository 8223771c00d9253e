package dev.payonce.gateway.clearing;

import dev.payonce.gateway.acquiring.Acquiring;
import dev.payonce.gateway.clearing.reconciliation.BillEvidence;
import dev.payonce.gateway.clearing.reconciliation.BillSchedule;
import dev.payonce.gateway.clearing.reconciliation.BillTable;
import dev.payonce.gateway.clearing.reconciliation.Discrepancies;
import dev.payonce.gateway.clearing.reconciliation.DiscrepancyFollowUps;
import dev.payonce.gateway.clearing.reconciliation.Importer;
import dev.payonce.gateway.clearing.reconciliation.PeerBills;
import dev.payonce.gateway.clearing.reconciliation.ProviderAccounts;
import dev.payonce.gateway.clearing.reconciliation.Reconciliation;
import dev.payonce.gateway.clearing.report.Books;
import dev.payonce.gateway.clearing.report.DailyReport;
import dev.payonce.gateway.clearing.report.StatementItems;
import dev.payonce.gateway.clearing.settlement.AccountHolders;
import dev.payonce.gateway.clearing.settlement.Advances;
import dev.payonce.gateway.clearing.settlement.Agreements;
import dev.payonce.gateway.clearing.settlement.Balances;
import dev.payonce.gateway.clearing.settlement.BusinessCalendar;
import dev.payonce.gateway.clearing.settlement.FollowUps;
import dev.payonce.gateway.clearing.settlement.Prices;
import dev.payonce.gateway.clearing.settlement.RefundLimit;
import dev.payonce.gateway.clearing.settlement.Remittances;
import dev.payonce.gateway.clearing.settlement.Settlement;
import dev.payonce.gateway.clearing.settlement.SettlementLock;
import dev.payonce.gateway.clearing.settlement.SettlementSchedule;
import dev.payonce.gateway.clearing.settlement.Statements;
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
    public final PeerBills peerBills;
    public final Reconciliation reconciliation;
    public final BillSchedule billSchedule;
    public final Discrepancies discrepancies;
    public final Balances balances;
    public final Advances advances;
    public final Prices prices;
    public final BusinessCalendar calendar;
    public final Statements statements;
    public final Remittances remittances;
    public final Settlement settlement;
    public final SettlementSchedule settlementSchedule;
    public final StatementItems statementItems;
    public final DailyReport dailyReport;
    public final Books books;

    public Clearing(Infra infra, Core core, Providers providers, Acquiring acquiring, PeerBanks peerBanks) {
        Database database = infra.database;
        Commits commits = infra.commits;
        InstantSource clock = infra.clock;

        var accounts = new ProviderAccounts(providers.channels, database);
        var evidence = new BillEvidence(acquiring.book, acquiring.lifecycle, peerBanks, clock);
        bills = new BillTable(database);
        importer = new Importer(
                database, accounts, evidence, new DiscrepancyFollowUps(database, commits, infra.jobs, clock), clock);
        peerBills = new PeerBills(peerBanks, bills, importer);
        reconciliation = new Reconciliation(accounts, bills, importer, peerBills);
        billSchedule = new BillSchedule(reconciliation, peerBanks, database, commits, infra.jobs, clock);
        discrepancies = new Discrepancies(database, accounts, clock);

        var lock = new SettlementLock(database);
        var holders = new AccountHolders(database, providers.channels, core.changes, clock).restorable();
        balances = new Balances(database);
        advances = new Advances(database, core.changes).restorable();
        var agreements = new Agreements(database, lock, infra.vault, providers.channels, holders, core.changes, clock)
                .restorable();
        var followUps = new FollowUps(
                database, agreements, balances, acquiring.payouts, core.webhooks, commits, infra.jobs, clock);
        prices = new Prices(database, lock, core.changes).restorable();
        calendar = new BusinessCalendar(database, core.changes).restorable();
        statements = new Statements(database);
        remittances = new Remittances(database, commits, infra.jobs);
        settlement = new Settlement(database, lock, agreements, followUps, clock);
        settlementSchedule = new SettlementSchedule(settlement, calendar, infra.jobs, clock);

        statementItems = new StatementItems(database, statements, infra.snapshots);
        dailyReport = new DailyReport(settlement);
        books = new Books(database, infra.snapshots);

        acquiring.extensions.add(new RefundLimit(database, balances, holders));
        infra.onStart(billSchedule::start);
    }
}
