package dev.payonce.gateway.operations.console;

import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.schema.SchemaName;
import dev.payonce.gateway.infra.value.MerchantId;
import java.time.Instant;
import java.util.List;

/** The ledger's entries for one business record, found by key. */
public record LedgerEntries(Database database) {
    /**
     * One entry of the ledger: a debit and its equal credit.
     *
     * @param subject The number of the attempt, refund or payout that caused it.
     * @param kind What the entry records.
     * @param debit The ledger account that is debited.
     * @param credit The ledger account that is credited.
     * @param amount In minor units.
     * @param currency The ISO 4217 code of the amount.
     * @param postedAt When the entry was made.
     */
    @SchemaName(value = "LedgerLine", page = "LedgerLines")
    public record Line(
            String subject, String kind, String debit, String credit, long amount, String currency, Instant postedAt) {}

    /** Oldest first. {@code reference} is the one that the record's instructions carry. */
    public List<Line> about(MerchantId merchant, String reference) {
        return database.with(handle -> handle.createQuery("""
                        SELECT e.* FROM (
                            SELECT no FROM instruction WHERE merchant_id = :merchant AND reference = :reference) i,
                            LATERAL (SELECT * FROM ledger_entry WHERE merchant_id = :merchant AND subject = i.no OFFSET 0) e
                        ORDER BY posted_at, subject, kind""")
                .bind("merchant", merchant.value())
                .bind("reference", reference)
                .map(Row.mapper(Row.into(Line.class)))
                .list());
    }
}
