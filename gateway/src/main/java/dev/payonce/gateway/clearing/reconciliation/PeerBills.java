package dev.payonce.gateway.clearing.reconciliation;

import dev.payonce.gateway.infra.file.ScratchFile;
import dev.payonce.gateway.infra.limit.ConcurrencyLimit;
import dev.payonce.gateway.infra.limit.HeavyWork;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.bill.BillKind;
import dev.payonce.gateway.providers.channel.PeerBanks;
import java.io.IOException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Optional;

/** Fetches a peer's statement, and reconciles it as the day's bill of the account that we keep at that peer. */
public record PeerBills(PeerBanks banks, BillTable bills, Importer importer, ConcurrencyLimit turns) {
    public PeerBills(PeerBanks banks, BillTable bills, Importer importer) {
        this(banks, bills, importer, new ConcurrencyLimit("fetches of statements", 8, 2, 64, Duration.ofMinutes(1)));
    }

    /**
     * A day that is reconciled already is a repeat, and is not fetched again.
     *
     * @throws Refusal if the day is not over, or the peer gives no statement that can be read
     */
    public Created<Bill> take(MerchantId merchant, String peerNo, LocalDate date) {
        var account = new ProviderAccount(merchant, banks.provider(), peerNo, banks.currency(merchant, peerNo));
        Optional<Bill> known = bills.ofDay(account, BillKind.TRADES, date);
        if (known.isPresent()) {
            return new Created<>(known.get(), true);
        }
        return turns.take(merchant, () -> HeavyWork.run(() -> fetch(account, date)));
    }

    private Created<Bill> fetch(ProviderAccount account, LocalDate date) {
        MerchantId merchant = account.merchant();
        String peerNo = account.payee();
        String name = account.provider() + "-" + peerNo + "-" + date + ".jsonl";
        try (ScratchFile file = ScratchFile.create(name)) {
            banks.fetchStatement(merchant, peerNo, date, file.path());
            var incoming = new IncomingBill(merchant, file.path(), name, Importer.PROVIDER, peerNo, date);
            return importer.takeFetched(
                    incoming, account, rows -> banks.readStatement(peerNo, date, file.path(), rows));
        } catch (IOException e) {
            throw ReconciliationProblems.NO_STATEMENT.refuse(
                    "The statement of " + date + " could not be fetched: " + e.getMessage());
        }
    }
}
