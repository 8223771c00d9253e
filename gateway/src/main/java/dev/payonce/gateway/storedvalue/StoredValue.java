package dev.payonce.gateway.storedvalue;

import dev.payonce.gateway.acquiring.Acquiring;
import dev.payonce.gateway.core.Core;
import dev.payonce.gateway.infra.Infra;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.providers.Providers;
import dev.payonce.gateway.storedvalue.account.AccountApi;
import dev.payonce.gateway.storedvalue.account.AccountEvents;
import dev.payonce.gateway.storedvalue.account.AccountTable;
import dev.payonce.gateway.storedvalue.account.Accounts;
import dev.payonce.gateway.storedvalue.account.AdjustmentApi;
import dev.payonce.gateway.storedvalue.account.Adjustments;
import dev.payonce.gateway.storedvalue.account.CreditStatements;
import dev.payonce.gateway.storedvalue.account.DailyCreditJob;
import dev.payonce.gateway.storedvalue.account.HoldApi;
import dev.payonce.gateway.storedvalue.account.Holds;
import dev.payonce.gateway.storedvalue.account.StatementApi;
import dev.payonce.gateway.storedvalue.account.StatementLines;
import dev.payonce.gateway.storedvalue.account.TopUpPayments;
import dev.payonce.gateway.storedvalue.offline.CertifyingKeys;
import dev.payonce.gateway.storedvalue.offline.Debts;
import dev.payonce.gateway.storedvalue.offline.Dependencies;
import dev.payonce.gateway.storedvalue.offline.DeviceApi;
import dev.payonce.gateway.storedvalue.offline.DevicePageCalls;
import dev.payonce.gateway.storedvalue.offline.DeviceTable;
import dev.payonce.gateway.storedvalue.offline.Devices;
import dev.payonce.gateway.storedvalue.offline.IouApi;
import dev.payonce.gateway.storedvalue.offline.IouClearing;
import dev.payonce.gateway.storedvalue.offline.IouTable;
import dev.payonce.gateway.storedvalue.offline.OfflineTerms;
import dev.payonce.gateway.storedvalue.offline.SignedCodePayments;
import dev.payonce.gateway.storedvalue.transfer.Bank;
import dev.payonce.gateway.storedvalue.transfer.Peers;
import dev.payonce.gateway.storedvalue.wallet.Links;
import dev.payonce.gateway.storedvalue.wallet.PayCodes;
import dev.payonce.gateway.storedvalue.wallet.Purchases;
import dev.payonce.gateway.storedvalue.wallet.WalletApi;
import dev.payonce.gateway.storedvalue.wallet.WalletAuthorizer;
import dev.payonce.gateway.storedvalue.wallet.WalletBills;
import dev.payonce.gateway.storedvalue.wallet.WalletPage;
import java.net.URI;
import java.time.InstantSource;

/** Wires stored value. */
public final class StoredValue {
    public final AccountTable accountTable;
    public final Accounts accounts;
    public final Adjustments adjustments;
    public final DailyCreditJob dailyCreditJob;
    public final PayCodes payCodes;
    public final Links links;
    public final WalletBills walletBills;
    public final CertifyingKeys certifyingKeys;
    public final Bank bank;

    public StoredValue(Infra infra, Core core, Providers providers, Acquiring acquiring) {
        Database database = infra.database;
        InstantSource clock = infra.clock;

        accountTable = new AccountTable(database);
        var events = new AccountEvents(core.webhooks);
        // A change of status locks its account before any movement does. In a batch with movements, that would break
        // the one order in which accounts are locked, so such changes have batches of their own.
        var statusCommits = new Commits(database);
        accounts = new Accounts(accountTable, statusCommits, core.changes, events, clock);
        dailyCreditJob = new DailyCreditJob(database, statusCommits, events, infra.jobs, clock);
        adjustments = new Adjustments(database, accountTable, infra.commits, events, clock);
        var holds = new Holds(database, accountTable, infra.commits, events, infra.jobs, clock);
        var lines = new StatementLines(database);
        // First, since it refuses a top-up with a voucher, and the voucher's extension takes its code out of the sale.
        acquiring.extensions.addFirst(new TopUpPayments(accountTable, database));

        core.switches.define(OfflineTerms.SWITCH);
        var offline = new Dependencies(
                database,
                infra.commits,
                infra.vault,
                accountTable,
                providers.channels,
                core.webhooks,
                core.changes,
                core.switches,
                infra.jobs,
                clock);
        var deviceTable = new DeviceTable(database);
        var ious = new IouTable(database);
        var debts = new Debts(offline);
        certifyingKeys = new CertifyingKeys(offline);
        var devices = new Devices(deviceTable, certifyingKeys, debts, offline);
        var iouClearing = new IouClearing(
                ious, deviceTable, debts, acquiring.payments, core.degradation.admissionControl, offline);
        acquiring.extensions.add(debts);

        URI pageUrl = URI.create(core.publicUrl + WalletPage.PATH);
        payCodes = new PayCodes(infra.vault, providers.channels);
        links = new Links(database, infra.vault, providers.channels, pageUrl, clock);
        walletBills = new WalletBills(database, clock);
        var signedCodes = new SignedCodePayments(deviceTable, offline);
        var authorizer = new WalletAuthorizer(
                accountTable, acquiring.table, payCodes, links, signedCodes::answer, pageUrl, clock);
        providers.channels.offer(authorizer.protocol(walletBills));
        var purchases = new Purchases(database, accountTable, acquiring.table, acquiring.lifecycle, infra.vault, clock);
        var page = new WalletPage(links, payCodes, purchases, accountTable, lines, acquiring.stores, clock);

        var peers = new Peers(
                database, infra.broadcasts, core.changes, infra.vault, core.webhookTargets, core.publicUrl, clock);
        bank = new Bank(
                peers,
                accountTable,
                core.toMerchants,
                core.webhooks,
                core.switches,
                core.routes,
                database,
                infra.broadcasts,
                infra.commits,
                infra.jobs,
                clock);
        infra.onStop(bank.watchers::close);

        core.routes.add(page::register);
        core.routes.add(new DevicePageCalls(page, devices, clock)::register);
        core.routes.addApi(
                new AccountApi(accounts, accountTable, debts::requireNoneOpen, clock),
                new StatementApi(lines, new CreditStatements(database), accountTable),
                new AdjustmentApi(adjustments, accountTable),
                new HoldApi(holds, accountTable),
                new WalletApi(payCodes, links, accountTable, devices::revokeOfLink, clock),
                new DeviceApi(devices, certifyingKeys, accountTable),
                new IouApi(iouClearing, ious, debts, accountTable));
    }
}
