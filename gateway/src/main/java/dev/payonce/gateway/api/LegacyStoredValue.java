package dev.payonce.gateway.api;

import dev.payonce.gateway.app.Areas;
import dev.payonce.gateway.core.instruction.EvidenceLog;
import io.helidon.webserver.http.HttpRouting;

/** The routes that are not yet declared as operations. */
public final class LegacyStoredValue {
    private LegacyStoredValue() {}

    public static void register(Areas s, HttpRouting.Builder routing, Guard guard) {
        new TransferRoutes(s.storedValue.bank, s.storedValue.accounts.table, new EvidenceLog(s.infra.database))
                .register(routing, guard);
        new PeerRoutes(s.storedValue.bank.peers, s.storedValue.bank.settleUps, s.clearing.peerBills)
                .register(routing, guard);
        new PeerProtocolRoutes(s.storedValue.bank.desk).register(routing);
        new AccountRoutes(s.storedValue.accounts, s.storedValue.offline.debts, s.infra.clock).register(routing, guard);
        new AccountMoneyRoutes(
                        s.storedValue.accounts.table, s.storedValue.accounts.adjustments, s.storedValue.accounts.holds)
                .register(routing, guard);
        new WalletRoutes(
                        s.storedValue.wallet,
                        s.storedValue.offline.devices,
                        s.storedValue.accounts.table,
                        s.infra.clock)
                .register(routing, guard);
        var card = new CardRoutes(
                s.storedValue.wallet,
                s.storedValue.accounts.table,
                s.storedValue.accounts.lines,
                s.acquiring.stores,
                s.infra.clock);
        card.register(routing);
        new OfflineRoutes(s.storedValue.offline, s.storedValue.accounts.table).register(routing, guard);
        new OfflineCardRoutes(card, s.storedValue.offline.devices, s.infra.clock).register(routing);
    }
}
