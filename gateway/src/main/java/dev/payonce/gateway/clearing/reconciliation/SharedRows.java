package dev.payonce.gateway.clearing.reconciliation;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.bill.BillKind;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/**
 * Gives a shared account's rows that have no number of ours to one queue each. Every merchant imports the whole file. A
 * row that names a payment is kept only by that payment's merchant, and the first import puts the rest in the operator's
 * queue, which is merchant 0's.
 */
record SharedRows(Handle handle, ProviderAccount account, BillDay bill, Instant now) {
    /** What tells a row from the day's others, whatever the file's form. A traced row may have gained a number. */
    private static final String KEY =
            "concat_ws('/', %s, provider_ref, trace, %s, CASE WHEN trace IS NULL THEN %s END)";

    private static final String SET_ASIDE = """
            CREATE TEMP TABLE unnumbered AS
            SELECT *, ctid::text AS place, %s AS key,
                CASE WHEN no ~ '^[0-9A-Z]{30}$' THEN no ELSE original_no END AS named
            FROM bill_row WHERE kind = 'adjustment' OR line IN (%%s)""".formatted(KEY.formatted("kind", "abs(amount)", "no"));

    private static final String FIND_OWNERS = """
            CREATE TEMP TABLE owned AS
            SELECT DISTINCT ON (place) place, merchant_id AS owner FROM (
                SELECT u.place, i.merchant_id, i.recorded_at AS at FROM unnumbered u JOIN instruction i ON i.no = u.named
                WHERE i.merchant_id = ANY (:merchants) AND i.provider = :provider AND i.payee = :payee
                UNION ALL
                SELECT u.place, c.merchant_id, c.moved_at FROM unnumbered u JOIN confirmation c ON c.trace = u.trace
                WHERE u.kind = 'adjustment' AND c.merchant_id = ANY (:merchants) AND c.provider = :provider AND c.payee = :payee) named
            ORDER BY place, at DESC, merchant_id""";

    // A merchant may hold a row that is nobody's, if it imported the day before the account was shared.
    private static final String FIND_QUEUED = """
            CREATE TEMP TABLE queued AS
            SELECT d.merchant_id, d.id, r.outcome, %s AS key FROM discrepancy d
            LEFT JOIN bill b ON b.merchant_id = d.merchant_id AND b.id = d.bill_id
            LEFT JOIN resolution r ON r.merchant_id = d.merchant_id AND r.discrepancy_id = d.id
            WHERE d.merchant_id = ANY (:merchants) AND d.provider = :provider AND d.payee = :payee
                AND coalesce(d.bill_kind, b.kind) = :billKind AND coalesce(d.bill_date, b.date) = :date
                AND d.kind IN ('theirs_only', 'duplicate', 'adjustment')""".formatted(KEY.formatted("row_kind", "their_amount", "number"));

    private static final String NOBODYS = """
            SELECT CASE kind WHEN 'adjustment' THEN kind ELSE 'theirs_only' END, line, kind, no, NULL, provider_ref, trace, NULL,
                NULL::bigint, abs(amount), moved_at, amount - coupon - fee, fee, false, NULL, 0
            FROM unnumbered u WHERE NOT EXISTS (SELECT FROM owned o WHERE o.place = u.place)
                AND NOT EXISTS (SELECT FROM queued q WHERE q.key = u.key)
            ORDER BY line""";

    // A row that the operator has already decided on is not booked again.
    private static final String KEEP = """
            CREATE TEMP TABLE kept AS
            SELECT place, key FROM unnumbered u JOIN owned USING (place)
            WHERE owner = :merchant AND NOT EXISTS (SELECT FROM queued q WHERE q.key = u.key AND merchant_id = 0 AND outcome <> 'healed')""";

    private static final String OTHERS =
            "FROM unnumbered u WHERE NOT EXISTS (SELECT FROM kept k WHERE k.place = u.place)";

    /** Takes the rows that are not this merchant's out of what it is about to queue, and returns their fees. */
    long leaveOthers() {
        List<MerchantId> sharers = AccountOwnership.sharers(handle, account);
        if (sharers.isEmpty()) {
            return 0;
        }
        boolean trades = bill.kind() == BillKind.TRADES;
        if (handle.execute(SET_ASIDE.formatted(trades ? "SELECT line FROM judged WHERE reference IS NULL" : "NULL"))
                == 0) {
            return 0;
        }
        handle.execute("ANALYZE unnumbered");
        // From here until the commit, no other import decides on such rows.
        Suspense.lock(handle, MerchantId.INSTALLATION);
        var merchants = MerchantId.values(
                Stream.concat(sharers.stream(), Stream.of(account.merchant(), MerchantId.INSTALLATION))
                        .toList());
        for (String step : List.of(FIND_OWNERS, FIND_QUEUED, KEEP)) {
            bill.bind(account.bind(handle.createUpdate(step)))
                    .bind("merchants", merchants)
                    .execute();
        }
        Suspense.open(handle, account.heldBy(MerchantId.INSTALLATION), bill, now, NOBODYS);
        // An earlier import could not know whose these are, if their payments' own bill was not in yet.
        Suspense.withdraw(
                handle,
                MerchantId.INSTALLATION,
                now,
                """
                SELECT id FROM queued WHERE merchant_id = 0 AND outcome IS NULL AND key IN (SELECT key FROM kept)""",
                "It concerns a payment of merchant " + account.merchant() + ", and is now in that merchant's queue.");
        handle.execute(
                "DELETE FROM bill_row WHERE kind = 'adjustment' AND ctid::text IN (SELECT place " + OTHERS + ")");
        if (trades) {
            handle.execute("DELETE FROM judged WHERE line IN (SELECT line " + OTHERS + " AND kind <> 'adjustment')");
        }
        return handle.select("SELECT coalesce(sum(fee), 0) " + OTHERS)
                .mapTo(Long.class)
                .one();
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
        BillDay day = handle.select("SELECT * FROM assigned")
                .map(Row.mapper(
                        row -> new BillDay(0, row.constant("bill_kind", BillKind.class), row.date("bill_date"))))
                .one();
        long bill = BillTable.ofDay(handle, to, day.kind(), day.date())
                .filter(own -> own.rows() > 0)
                .orElseThrow(() -> Refusal.conflict(
                        "no_bill",
                        "Merchant %s has not reconciled %s for %s.".formatted(to.merchant(), to, day.date())))
                .id();
        Suspense.open(handle, to, new BillDay(bill, day.kind(), day.date()), now, """
                SELECT a.kind, line, row_kind, coalesce(number, c.instruction_no), c.reference, provider_ref, a.trace, our_state,
                    c.amount, their_amount, a.moved_at, difference, held_fee, false, detail, 0
                FROM assigned a JOIN home ON home.merchant_id = :merchant LEFT JOIN LATERAL (
                    SELECT * FROM confirmation WHERE merchant_id = :merchant AND trace = a.trace AND payee = :payee
                    ORDER BY moved_at DESC LIMIT 1) c ON true""");
        return handle.select(
                        "SELECT max(id) FROM discrepancy WHERE merchant_id = ? AND bill_id = ?",
                        to.merchant().value(),
                        bill)
                .mapTo(Long.class)
                .one();
    }

    /**
     * Release 0.1.0 gave each merchant on an account a copy of such a row. Only one copy may be booked: that of the
     * payment's merchant, or else the first that is resolved.
     */
    static void requireOwnCopy(Handle handle, MerchantId merchant, long id) {
        String row =
                "concat_ws('/', provider, payee, kind, row_kind, provider_ref, trace, their_amount, extract(epoch FROM moved_at))";
        handle.select(
                        "SELECT " + row
                                + " FROM discrepancy WHERE merchant_id = ? AND id = ? AND bill_date IS NULL AND reference IS NULL AND kind IN ('theirs_only', 'adjustment') AND provider <> ALL (?)",
                        merchant.value(),
                        id,
                        Provider.names(Provider::isPeerBank))
                .mapTo(String.class)
                .findOne()
                .ifPresent(key -> {
                    Suspense.lock(handle, MerchantId.INSTALLATION);
                    if (handle.select(
                                            "SELECT count(*) FROM discrepancy_status WHERE merchant_id <> ? AND " + row
                                                    + " = ? AND (reference IS NOT NULL OR outcome IN ('to_merchant', 'written_off'))",
                                            merchant.value(),
                                            key)
                                    .mapTo(Long.class)
                                    .one()
                            > 0) {
                        throw Refusal.conflict(
                                "already_resolved",
                                "This is a copy of a row that is another merchant's, or that was booked there. Resolve it with ours_stands.");
                    }
                });
    }
}
