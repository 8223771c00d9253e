package dev.payonce.gateway.clearing.reconciliation;

import dev.payonce.gateway.core.ledger.Entry;
import dev.payonce.gateway.providers.bill.BillKind;
import java.time.Instant;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jdbi.v3.core.statement.Update;
import org.jspecify.annotations.Nullable;

/**
 * Holds the staged rows against our instructions, in sets. It locks no row that the payment path still
 * changes, so it can delay no payment.
 *
 * <p>Nearly every row is <em>plain</em>: the only one with its number, and just what we booked. Those are joined once
 * and confirmed. The <em>odd</em> rest are first offered as evidence, and then judged against the state that results.
 *
 * <p>Every fen of every row ends in the provider's account: as our instruction's own entry, as a coupon's, in the bill's
 * fees, or as a discrepancy's difference.
 */
final class Matching {
    /** What an instruction {@code i} is to the books. */
    static final String ROLE = """
            CASE WHEN i.state = 'stray' THEN 'stray' WHEN i.kind = 'charge' THEN 'payment'
                WHEN i.kind = 'incoming' THEN 'transfer' ELSE i.kind END""";

    // A provider's own movements are a union. Fetched by themselves, only those that the bill names leave their shard.
    private static final String NAMED_MOVEMENTS = """
            (WITH named AS MATERIALIZED (SELECT DISTINCT no FROM bill_row),
            moved AS MATERIALIZED (SELECT m.* FROM named JOIN %s m USING (no) WHERE m.merchant_id = :merchant)
            SELECT * FROM moved)""";

    // One sort, after the joins, both finds repeated numbers and lets the confirmations be inserted in key order.
    // The provider may round a fee either way. With no contracted rate the comparison is null, and any fee will do.
    private static final String PAIR = """
            CREATE TEMP TABLE paired AS
            SELECT *, (no IS DISTINCT FROM lag(no) OVER w AND no IS DISTINCT FROM lead(no) OVER w
                AND kind <> 'reversal' AND state IN ('succeeded', 'stray') AND abs(amount) = our_amount AND NOT confirmed
                AND (fee_error(fee, amount - coupon, :rate, subsidised) >= 10000) IS NOT TRUE) IS TRUE AS plain
            FROM (
                SELECT i.amount AS our_amount, i.kind AS our_kind, r.*, i.reference, i.state, %s AS role, p.store,
                    p.merchant_bears_instalments AS subsidised, i.funding IS NULL AS unfunded, c.instruction_no IS NOT NULL AS confirmed
                FROM bill_row r JOIN home ON home.merchant_id = :merchant
                LEFT JOIN :movements i ON i.merchant_id = :merchant AND i.no = r.no AND i.provider = :provider
                    AND i.payee = :payee AND CASE WHEN r.kind = 'refund' THEN i.kind IN ('refund', 'return', 'transfer')
                        ELSE i.kind IN ('charge', 'incoming') END
                LEFT JOIN payment p ON p.merchant_id = :merchant AND p.order_no = i.reference
                    AND (p.store IS NOT NULL OR p.merchant_bears_instalments)
                LEFT JOIN confirmation c ON c.merchant_id = :merchant AND c.instruction_no = r.no
                WHERE r.kind <> 'adjustment') joined
            WINDOW w AS (ORDER BY no)""".formatted(ROLE);

    private static final String SET_ASIDE = """
            CREATE TEMP TABLE odd_row AS
            SELECT *, row_number() OVER (PARTITION BY no, kind ORDER BY line) AS copy,
                min(amount) OVER (PARTITION BY no) = -max(amount) OVER (PARTITION BY no) AS undone
            FROM paired WHERE NOT plain""";

    // A payment that the same bill shows as reversed is no news of money. A refund that we hold to have failed is.
    // An incoming transfer's row is none: only its commit credits it.
    private static final String NEWS = """
            SELECT DISTINCT ON (no) *, count(*) OVER () AS among FROM odd_row
            WHERE abs(amount) = our_amount AND our_kind <> 'incoming' AND CASE kind
                WHEN 'payment' THEN state NOT IN ('succeeded', 'stray') AND NOT undone
                ELSE state IN ('open', 'closing', 'reversing')
                OR (kind = 'refund' AND role IN ('refund', 'return') AND state = 'failed' AND NOT pending) END
            ORDER BY no, line""";

    // The last of a payment's refunds gives back what the others' rounding left, so each other one allows a fen more.
    private static final String JUDGE = """
            CREATE TEMP TABLE judged AS
            SELECT r.line, r.moved_at, r.amount, r.fee, r.coupon, r.our_amount, r.pending, r.kind, r.no, r.trace, r.provider_ref,
                r.original_no, r.reference, r.store, i.state, %s AS role, booked, contracted, CASE
                    WHEN r.no IS NULL THEN 'theirs_only'
                    WHEN r.copy > 1 OR (r.confirmed AND r.reference IS NOT NULL AND r.kind <> 'reversal') OR seen.number IS NOT NULL
                        THEN 'duplicate'
                    WHEN r.reference IS NULL THEN 'theirs_only'
                    WHEN abs(r.amount) <> r.our_amount THEN 'amount'
                    WHEN r.undone AND r.kind <> 'refund' AND i.state IN ('reversed', 'failed') THEN NULL
                    WHEN NOT booked THEN 'state'
                    WHEN fee_error(r.fee, r.amount - r.coupon, :rate, r.subsidised) >= 10000 * greatest(1, (
                        SELECT count(*) FROM instruction o
                        WHERE o.merchant_id = :merchant AND o.reference = r.reference AND o.charge_no = i.charge_no))
                        THEN 'fee'
                END AS verdict
            FROM odd_row r JOIN home ON home.merchant_id = :merchant
            LEFT JOIN :movements i ON i.merchant_id = :merchant AND i.no = r.no AND r.reference IS NOT NULL
            LEFT JOIN (
                SELECT DISTINCT number, row_kind FROM discrepancy
                WHERE merchant_id = :merchant AND provider = :provider AND payee = :payee
                    AND kind IN ('theirs_only', 'amount', 'state') AND number IN (SELECT no FROM odd_row)
            ) seen ON seen.number = r.no AND seen.row_kind = r.kind,
            LATERAL (SELECT (r.kind <> 'reversal' AND i.state IN ('succeeded', 'stray')) IS TRUE,
                round((r.amount - r.coupon) * :rate / 10000.0)::bigint) known (booked, contracted)
            """.formatted(ROLE);

    // A charge that has succeeded never changes again, so no commit waits for these rows.
    private static final String NOTE_FUNDING = """
            UPDATE instruction i SET funding = r.funding FROM (
                SELECT no, json_build_array(json_build_object('source', fund_source, 'provider_code', fund_code))::text AS funding
                FROM paired WHERE unfunded AND fund_code IS NOT NULL AND amount = our_amount) r
            WHERE i.merchant_id = :merchant AND i.no = r.no AND i.state = 'succeeded' AND i.funding IS NULL""";

    // In transit: a refund that is billed on acceptance, or one half of a payment and its reversal that the cut parted.
    // A refund made at the provider's portal has no number of ours, but it concerns the payment that it names.
    private static final String QUEUE_ROWS = """
            SELECT verdict, line, kind, no, coalesce(reference, original_order), provider_ref, trace, state, our_amount, abs(amount), moved_at,
                CASE WHEN verdict = 'fee' THEN contracted - fee
                    WHEN verdict = 'amount' AND booked THEN amount - CASE kind WHEN 'payment' THEN our_amount ELSE -our_amount END
                    ELSE amount - coupon - fee END,
                CASE WHEN verdict = 'fee' THEN fee - contracted WHEN verdict = 'amount' AND booked THEN 0 ELSE fee END,
                verdict = 'state' AND (pending OR state IN ('reversing', 'reversed') OR (kind = 'reversal' AND state = 'failed')),
                CASE WHEN verdict = 'fee' THEN format('The fee is %s, and the contracted rate makes it %s.', fee, contracted) END,
                CASE WHEN verdict = 'state' THEN abs(coupon) ELSE 0 END
            FROM judged JOIN home ON home.merchant_id = :merchant LEFT JOIN LATERAL (
                SELECT reference FROM instruction
                WHERE merchant_id = :merchant AND no = original_no AND provider = :provider AND payee = :payee
                LIMIT 1) original (original_order) ON true
            WHERE verdict IS NOT NULL""";

    private static final String QUEUE_ADJUSTMENTS = """
            SELECT 'adjustment', r.line, r.kind, coalesce(r.no, i.no), i.reference, r.provider_ref, r.trace, i.state, i.amount,
                abs(r.amount), r.moved_at, r.amount - r.fee, r.fee, false, NULL, 0
            FROM bill_row r JOIN home ON home.merchant_id = :merchant LEFT JOIN LATERAL (
                SELECT * FROM instruction WHERE merchant_id = :merchant AND provider = :provider AND payee = :payee
                    AND no = coalesce((
                        SELECT instruction_no FROM confirmation WHERE merchant_id = :merchant AND trace = r.trace
                        ORDER BY moved_at DESC LIMIT 1), r.no)
                LIMIT 1) i ON true
            WHERE r.kind = 'adjustment'""";

    private final Handle handle;
    private final ProviderAccount account;
    private final BillDay bill;
    private final Instant now;

    Matching(Handle handle, ProviderAccount account, BillDay bill, Instant now) {
        this.handle = handle;
        this.account = account;
        this.bill = bill;

        this.now = now;
    }

    /** Confirms the plain rows and sets the others aside. Returns how many it confirmed. */
    long confirmPlainRows(@Nullable Integer feeRateBp) {
        handle.execute("ANALYZE bill_row (kind, no)");
        statement(PAIR).bind("rate", feeRateBp).execute();
        handle.execute(SET_ASIDE);
        handle.execute("ANALYZE odd_row");
        return confirm("fee", "paired", "plain");
    }

    /** The odd rows that may move an instruction on, one for each such instruction. */
    Query news() {
        return handle.createQuery(NEWS).setFetchSize(1000);
    }

    /** Returns how many of the odd rows confirm a movement after all. */
    long judgeOddRows(@Nullable Integer feeRateBp) {
        statement(JUDGE).bind("rate", feeRateBp).execute();
        // What a fee is off by is its discrepancy's, and must not be settled a second time with the movement.
        String fee = "CASE verdict WHEN 'fee' THEN contracted ELSE fee END";
        return confirm(fee, "judged", "booked AND coalesce(verdict, '') IN ('', 'amount', 'fee')");
    }

    private long confirm(String fee, String table, String which) {
        statement(Coupons.posting(
                        "SELECT no, role, :provider, :payee, our_amount, least(abs(coupon), our_amount) FROM %s WHERE coupon <> 0 AND %s"
                                .formatted(table, which)))
                .execute();
        return statement("""
            INSERT INTO confirmation (merchant_id, bill_id, bill_date, provider, payee, currency, instruction_no,
                reference, kind, amount, provider_fee, moved_at, trace, store, coupon)
            SELECT :merchant, :bill, :date, :provider, :payee, :currency, no,
                reference, role, our_amount, %s, moved_at, trace, store, least(abs(coupon), our_amount)
            FROM %s WHERE %s""".formatted(fee, table, which)).execute();
    }

    /** Records how payers paid, where the bill tells and no message did. */
    void noteFunding() {
        statement(NOTE_FUNDING).execute();
    }

    /** Returns how many rows went to the queue. A fund statement has only adjustments to add. */
    long queue() {
        String rows =
                bill.kind() == BillKind.FUNDS ? QUEUE_ADJUSTMENTS : QUEUE_ROWS + " UNION ALL " + QUEUE_ADJUSTMENTS;
        return Suspense.open(handle, account, bill, now, rows + " ORDER BY 2");
    }

    /** One entry for the bill, of the fees that no discrepancy holds. */
    void bookFees(long printedFees) {
        statement(Entry.postingAll("""
                        SELECT :merchant, 'bill/' || :bill, 'provider_fee', :provider, :payee, :fees - coalesce(sum(held_fee), 0), :currency,
                            :now::timestamptz
                        FROM discrepancy WHERE merchant_id = :merchant AND bill_id = :bill""")).bind("fees", printedFees).execute();
    }

    private Update statement(String sql) {
        return bill.bind(account.bind(handle.createUpdate(account.withMovements(sql, NAMED_MOVEMENTS))))
                .bind("now", now);
    }
}
