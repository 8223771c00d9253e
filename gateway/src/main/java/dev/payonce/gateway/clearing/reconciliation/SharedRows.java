package dev.payonce.gateway.clearing.reconciliation;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.database.Select;
import dev.payonce.gateway.infra.database.SqlFile;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.bill.BillKind;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/**
 * Gives a shared account's rows that have no number of ours to one queue each. Every merchant imports the whole file. A
 * row that names a payment is kept only by that payment's merchant, and the first import puts the rest in the operator's
 * queue, which is merchant 0's.
 */
record SharedRows(Handle handle, ProviderAccount account, BillDay bill, Instant now) {
    /** The same for all copies of one row of a bill. */
    private static final String ROW_KEY =
            "concat_ws('/', provider, payee, kind, row_kind, provider_ref, trace, their_amount, extract(epoch FROM moved_at))";

    private static final String OTHERS =
            "FROM unnumbered u WHERE NOT EXISTS (SELECT FROM kept k WHERE k.place = u.place)";

    /** Takes the rows that are not this merchant's out of what it is about to queue, and returns their fees. */
    long leaveOthers() {
        List<MerchantId> sharers = AccountOwnership.sharers(handle, account);
        if (sharers.isEmpty()) {
            return 0;
        }
        boolean trades = bill.kind() == BillKind.TRADES;
        int unnumbered = handle.createUpdate(sql("1-unnumbered"))
                .define("unmatched_lines", trades ? "SELECT line FROM judged WHERE reference IS NULL" : "NULL")
                .execute();
        if (unnumbered == 0) {
            return 0;
        }
        handle.execute("ANALYZE unnumbered");
        // From here until the commit, no other import decides on such rows.
        Suspense.lock(handle, MerchantId.INSTALLATION);
        var merchants = MerchantId.values(
                Stream.concat(sharers.stream(), Stream.of(account.merchant(), MerchantId.INSTALLATION))
                        .toList());
        for (String step : List.of("2-find-owners", "3-find-queued", "4-keep-own")) {
            bill.bind(account.bind(handle.createUpdate(sql(step))))
                    .bind("merchants", merchants)
                    .execute();
        }
        Suspense.open(handle, account.heldBy(MerchantId.INSTALLATION), bill, now, sql("5-nobodys"));
        Suspense.closing(handle, MerchantId.INSTALLATION, now, sql("6-owner-found"))
                .bind(
                        "why",
                        "It concerns a payment of merchant " + account.merchant()
                                + ", and is now in that merchant's queue.")
                .execute();
        handle.execute(
                "DELETE FROM bill_row WHERE kind = 'adjustment' AND ctid::text IN (SELECT place " + OTHERS + ")");
        if (trades) {
            handle.execute("DELETE FROM judged WHERE line IN (SELECT line " + OTHERS + " AND kind <> 'adjustment')");
        }
        return Select.on(handle, "SELECT coalesce(sum(fee), 0) " + OTHERS).value(Long.class);
    }

    /**
     * Copies a row of the operator's queue to a merchant's, and returns its id there.
     *
     * @throws Refusal if the merchant has not reconciled that day of the account
     */
    static long copy(Handle handle, long id, ProviderAccount to, Instant now) {
        handle.createUpdate(
                        "CREATE TEMP TABLE assigned AS SELECT * FROM discrepancy WHERE merchant_id = 0 AND id = :id")
                .bind("id", id)
                .execute();
        BillDay day = Select.on(handle, "SELECT * FROM assigned")
                .one(row -> new BillDay(0, row.constant("bill_kind", BillKind.class), row.date("bill_date")));
        long bill = BillTable.ofDay(handle, to, day.kind(), day.date())
                .filter(own -> own.rows() > 0)
                .orElseThrow(() -> ReconciliationProblems.NO_BILL.refuse(
                        "Merchant %s has not reconciled %s for %s.".formatted(to.merchant(), to, day.date())))
                .id();
        Suspense.open(handle, to, new BillDay(bill, day.kind(), day.date()), now, sql("assigned"));
        return Select.on(
                        handle,
                        "SELECT max(id) FROM discrepancy WHERE merchant_id = ? AND bill_id = ?",
                        to.merchant(),
                        bill)
                .value(Long.class);
    }

    /**
     * Release 0.1.0 gave each merchant on an account a copy of such a row. Only one copy may be booked: that of the
     * payment's merchant, or else the first that is resolved.
     */
    static void requireOwnCopy(Handle handle, MerchantId merchant, long id) {
        Optional<String> key = handle.createQuery(sql("copy-of-row"))
                .define("row_key", ROW_KEY)
                .bind("merchant", merchant.value())
                .bind("id", id)
                .bind("peerBanks", Provider.names(Provider::isPeerBank))
                .mapTo(String.class)
                .findOne();
        if (key.isEmpty()) {
            return;
        }
        Suspense.lock(handle, MerchantId.INSTALLATION);
        long elsewhere = handle.createQuery(sql("copies-elsewhere"))
                .define("row_key", ROW_KEY)
                .bind("merchant", merchant.value())
                .bind("key", key.get())
                .mapTo(Long.class)
                .one();
        if (elsewhere > 0) {
            throw ReconciliationProblems.ALREADY_RESOLVED.refuse(
                    "This is a copy of a row that is another merchant's, or that was booked there. Resolve it with ours_stands.");
        }
    }

    private static String sql(String file) {
        return SqlFile.of(SharedRows.class, file);
    }
}
