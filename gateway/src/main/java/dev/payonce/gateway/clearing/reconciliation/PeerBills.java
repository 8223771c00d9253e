package dev.payonce.gateway.clearing.reconciliation;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.file.ScratchFile;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.bill.BillKind;
import dev.payonce.gateway.storedvalue.transfer.PeerId;
import dev.payonce.gateway.storedvalue.transfer.PeerStatements;
import dev.payonce.gateway.storedvalue.transfer.Peers;
import java.io.IOException;
import java.time.LocalDate;
import java.util.Optional;

/** Fetches a peer's statement, and reconciles it as the day's bill of the account that we keep at that peer. */
public record PeerBills(Peers peers, PeerStatements statements, BillTable bills, Importer importer) {
    /**
     * A day that is reconciled already is a repeat, and is not fetched again.
     *
     * @throws Refusal if the day is not over, or the peer gives no statement that can be read
     */
    public Created<Bill> take(PeerId peer, LocalDate date) {
        var account = new ProviderAccount(
                peer.merchant(),
                Provider.named("peer"),
                peer.peerNo(),
                peers.get(peer).currency());
        Optional<Bill> known = bills.ofDay(account, BillKind.TRADES, date);
        if (known.isPresent()) {
            return new Created<>(known.get(), true);
        }
        String name = "peer-" + peer.peerNo() + "-" + date + ".jsonl";
        try (ScratchFile file = ScratchFile.create(name)) {
            statements.fetch(peer, date, file.path());
            var arrival = new IncomingBill(peer.merchant(), file.path(), name, Importer.PROVIDER, peer.peerNo(), date);
            return importer.takeFetched(arrival, account, rows -> statements.read(peer, date, file.path(), rows));
        } catch (IOException e) {
            throw Refusal.conflict(
                    "no_statement", "The statement of " + date + " could not be fetched: " + e.getMessage());
        }
    }
}
