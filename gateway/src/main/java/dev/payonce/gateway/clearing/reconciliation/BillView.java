package dev.payonce.gateway.clearing.reconciliation;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.core.provider.ProviderOrPeer;
import dev.payonce.gateway.infra.schema.DescribedAs;
import dev.payonce.gateway.providers.bill.BillKind;
import java.time.Instant;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * A reconciled trade bill or fund statement. Totals are gross, in minor units. The file's size, counts and totals are null if another merchant shares the account.
 *
 * @param id The bill's id.
 * @param provider The provider that wrote the bill.
 * @param account The account at the provider. For a peer, its `peer_no`.
 * @param kind `trades` lists payments and refunds. `funds` lists the changes of the account's balance.
 * @param date The business day that the bill is of.
 * @param source `provider` if it was fetched, or else who uploaded it.
 * @param fileName The file's name. Null if the provider had no file for the day.
 * @param fileBytes The file's size in bytes, as it came.
 * @param rows How many rows the file has.
 * @param payments How many of its rows are payments.
 * @param paymentsTotal The sum of those payments.
 * @param refunds How many of its rows are refunds and reversals.
 * @param refundsTotal The sum of those refunds and reversals.
 * @param fees The fees that the provider took, less those that it gave back.
 * @param currency The currency of the account.
 * @param confirmed How many rows confirmed a movement in the books.
 * @param differing How many rows went to the queue of discrepancies.
 * @param importedAt When the bill was reconciled.
 */
record BillView(
        long id,
        @DescribedAs(ProviderOrPeer.class) Provider provider,
        String account,
        BillKind kind,
        LocalDate date,
        String source,
        @Nullable String fileName,
        @Nullable Long fileBytes,
        @Nullable Long rows,
        @Nullable Long payments,
        @Nullable Long paymentsTotal,
        @Nullable Long refunds,
        @Nullable Long refundsTotal,
        @Nullable Long fees,
        String currency,
        long confirmed,
        long differing,
        Instant importedAt) {
    static BillView whole(Bill bill) {
        return of(bill, false);
    }

    /** The totals are of the whole file, and so would tell of the other merchants on a {@code shared} account. */
    static BillView of(Bill bill, boolean shared) {
        return new BillView(
                bill.id(),
                bill.provider(),
                bill.account(),
                bill.kind(),
                bill.date(),
                bill.source(),
                bill.fileName(),
                shared ? null : bill.fileBytes(),
                shared ? null : bill.rows(),
                shared ? null : bill.payments(),
                shared ? null : bill.paymentsTotal(),
                shared ? null : bill.refunds(),
                shared ? null : bill.refundsTotal(),
                shared ? null : bill.fees(),
                bill.currency(),
                bill.confirmed(),
                bill.differing(),
                bill.importedAt());
    }
}
