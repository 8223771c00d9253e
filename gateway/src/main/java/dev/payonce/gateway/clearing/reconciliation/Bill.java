package dev.payonce.gateway.clearing.reconciliation;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.providers.bill.BillKind;
import java.time.Instant;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * A reconciled trade bill or fund statement. Totals are gross, as the file prints them.
 *
 * @param source {@code provider} if it was fetched, or else who uploaded it
 * @param fileName null if the provider had no file for the day
 * @param confirmed the rows that confirmed a movement in our books
 * @param differing the rows that went to the queue of discrepancies
 */
public record Bill(
        long id,
        Provider provider,
        String account,
        BillKind kind,
        LocalDate date,
        String source,
        @Nullable String fileName,
        long fileBytes,
        long rows,
        long payments,
        long paymentsTotal,
        long refunds,
        long refundsTotal,
        long fees,
        String currency,
        long confirmed,
        long differing,
        Instant importedAt) {}
