package dev.payonce.gateway.storedvalue;

import dev.payonce.gateway.acquiring.Acquiring;
import dev.payonce.gateway.core.Core;
import dev.payonce.gateway.infra.Infra;
import dev.payonce.gateway.providers.Providers;
import dev.payonce.gateway.storedvalue.account.AccountFeature;
import dev.payonce.gateway.storedvalue.offline.Dependencies;
import dev.payonce.gateway.storedvalue.offline.Offline;
import dev.payonce.gateway.storedvalue.transfer.Bank;
import dev.payonce.gateway.storedvalue.transfer.Peers;
import dev.payonce.gateway.storedvalue.wallet.Wallet;

/** Wires stored value. */
public final class StoredValue {
    public final AccountFeature accounts;
    public final Offline offline;
    public final Wallet wallet;
    public final Bank bank;

    public StoredValue(Infra infra, Core core, Providers providers, Acquiring acquiring) {
        accounts =
                new AccountFeature(infra.database, infra.commits, core.changes, core.webhooks, infra.jobs, infra.clock);
        var around = new Dependencies(
                infra.database,
                infra.commits,
                infra.vault,
                accounts.table,
                providers.channels,
                core.webhooks,
                core.changes,
                core.switches,
                infra.jobs,
                infra.clock);
        offline = new Offline(around, acquiring.payments, core.degradation.admissionControl);
        wallet = new Wallet(
                infra.database,
                infra.vault,
                providers.channels,
                accounts.table,
                acquiring.table,
                acquiring.lifecycle,
                offline::answer,
                core.publicUrl,
                infra.clock);
        var peers = new Peers(
                infra.database,
                infra.broadcasts,
                core.changes,
                infra.vault,
                core.webhookTargets,
                core.publicUrl,
                infra.clock);
        bank = new Bank(
                peers,
                accounts.table,
                core.toMerchants,
                core.webhooks,
                core.switches,
                infra.database,
                infra.broadcasts,
                infra.commits,
                infra.jobs,
                infra.clock);

        // An account that can take no top-up is refused before a voucher or a quote is looked at.
        acquiring.extensions.addFirst(accounts.topUpPayments);
        acquiring.extensions.add(offline.debts);
        infra.onStop(bank.watchers::close);
    }
}
