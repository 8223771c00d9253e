package dev.payonce.gateway.clearing.reconciliation;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.ledger.Entry;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Names;
import java.time.Instant;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Update;

/** Opens and closes discrepancies, each in one statement with the entry that moves its difference in or out of suspense. */
final class Suspense {
    private static final String OPEN = """
            WITH opened AS (
                INSERT INTO discrepancy (merchant_id, provider, payee, currency, bill_id, bill_kind, bill_date, opened_at, kind, line, row_kind, number,
                    reference, provider_ref, trace, our_state, our_amount, their_amount, moved_at, difference, held_fee,
                    in_transit, detail, held_coupon)
                SELECT :merchant, :provider, :payee, :currency, :bill, :billKind, :date, :now, * FROM (:found) found RETURNING *),
            posted AS (:posting)
            SELECT count(*) FROM opened""";
    private static final String POST_OPENING = Entry.postingAll("""
            SELECT merchant_id, 'discrepancy/' || id, 'difference', provider, payee, difference, currency, opened_at
            FROM opened""");

    // What was held back from settlement for want of a matching row is confirmed now, at the amount that we booked.
    private static final String CLOSE = """
            WITH resolved AS (
                INSERT INTO resolution (merchant_id, resolved_at, assigned_to, discrepancy_id, outcome, provider_fee, resolved_by, credential, reason)
                SELECT :merchant, :now, nullif(:assignedTo, 0), * FROM (:chosen) chosen RETURNING *),
            closed AS (
                SELECT d.*, r.outcome, r.provider_fee, r.resolved_at
                FROM resolved r JOIN discrepancy d ON d.merchant_id = :merchant AND d.id = r.discrepancy_id),
            confirmed AS (
                INSERT INTO confirmation (merchant_id, bill_id, bill_date, provider, payee, currency, instruction_no,
                    reference, kind, amount, provider_fee, moved_at, trace, store, coupon)
                SELECT :merchant, b.id, b.date, b.provider, b.payee, i.currency, i.no,
                    i.reference, :role, i.amount, d.provider_fee, d.moved_at, d.trace, p.store, d.held_coupon + :coupon
                FROM closed d
                JOIN bill b ON b.merchant_id = :merchant AND b.id = d.bill_id
                JOIN movement i ON i.merchant_id = :merchant AND i.no = d.number AND i.state IN ('succeeded', 'stray')
                LEFT JOIN payment p ON p.merchant_id = :merchant AND p.order_no = i.reference
                WHERE d.kind = 'ours_only' OR (d.kind = 'state' AND d.outcome = 'healed')
                ON CONFLICT DO NOTHING RETURNING instruction_no, kind, provider, payee, amount, coupon),
            coupons AS (:coupons)
            :posting""";
    // A coupon never moved, so it is not written off. What the operator gives to a merchant is booked in that one's
    // queue.
    private static final String POST_CLOSING = Entry.postingAll("""
            SELECT merchant_id, 'discrepancy/' || id, posting.kind, provider, payee, posting.amount, currency, resolved_at
            FROM closed,
                LATERAL (SELECT CASE outcome WHEN 'written_off' THEN sign(difference)::bigint * :coupon ELSE 0 END AS coupon) unmoved,
                LATERAL (VALUES ('provider_fee', provider_fee), (CASE WHEN outcome = 'to_merchant' AND merchant_id <> 0 THEN 'difference_to_merchant'
                    WHEN outcome = 'written_off' THEN 'difference_written_off' ELSE 'difference_withdrawn' END, difference - coupon),
                ('difference_withdrawn', coupon)) posting (kind, amount)""");

    /** Every way in which a discrepancy explains itself. None of them moves money. */
    private static final String EXPLAINED = """
            SELECT d.id, 'healed', fee, NULL, NULL, why
            FROM discrepancy_status d
            JOIN movement i ON i.merchant_id = :merchant AND i.no = d.number
            JOIN LATERAL (VALUES
                ('A bill has confirmed it.', 0, d.kind IN ('ours_only', 'message') AND EXISTS (
                    SELECT FROM confirmation c WHERE c.merchant_id = :merchant AND c.instruction_no = d.number)),
                ('The provider has confirmed it, and it is booked.', d.held_fee,
                    d.kind = 'state' AND d.row_kind <> 'reversal' AND i.state IN ('succeeded', 'stray')),
                ('The refund was billed while in progress, and has failed since.', 0,
                    d.kind = 'state' AND d.row_kind = 'refund' AND d.in_transit AND i.state = 'failed'),
                ('The payment and its reversal are both in the bills.', d.held_fee,
                    d.kind = 'state' AND i.state IN ('reversed', 'failed') AND EXISTS (
                        SELECT FROM discrepancy_status other
                        WHERE other.merchant_id = :merchant AND other.number = d.number AND other.kind = 'state'
                            AND other.row_kind <> d.row_kind AND other.outcome IS NULL))
            ) explanation (why, fee, holds) ON holds
            WHERE d.merchant_id = :merchant AND d.outcome IS NULL AND d.kind IN ('ours_only', 'message', 'state')""";

    private Suspense() {}

    /** Makes the transaction the only one that changes this merchant's bills and queue, on any node, until it ends. */
    static void lock(Handle handle, MerchantId merchant) {
        handle.execute("SELECT pg_advisory_xact_lock(hashtextextended('reconciliation', ?))", merchant.value());
    }

    /** Opens a discrepancy for each row of the query, whose columns are those from {@code kind} on in {@link #OPEN}. */
    static long open(Handle handle, ProviderAccount account, BillDay bill, Instant now, String found) {
        return bill.bind(account.bind(
                        handle.createQuery(OPEN.replace(":found", found).replace(":posting", POST_OPENING))))
                .bind("now", now)
                .mapTo(Long.class)
                .one();
    }

    static void heal(Handle handle, MerchantId merchant, Instant now) {
        closing(handle, merchant, now, EXPLAINED).execute();
    }

    /** Heals the discrepancies whose ids the query gives. */
    static void withdraw(Handle handle, MerchantId merchant, Instant now, String ids, String why) {
        closing(handle, merchant, now, "SELECT id, 'healed', 0, NULL, NULL, :why FROM (" + ids + ") ids")
                .bind("why", why)
                .execute();
    }

    static void resolve(
            Handle handle, MerchantId merchant, long id, Resolution resolution, Unbilled unbilled, Instant now) {
        closing(handle, merchant, now, "SELECT :id, :outcome, :fee, :r.resolvedBy, :r.credential, :r.reason")
                .bind("id", id)
                .bind("outcome", Names.of(resolution.outcome()))
                .bind("fee", unbilled.fee())
                .bind("coupon", unbilled.coupon())
                .bind(
                        "assignedTo",
                        requireNonNullElse(resolution.assignedTo(), MerchantId.INSTALLATION)
                                .value())
                .bindMethods("r", resolution)
                .execute();
    }

    private static Update closing(Handle handle, MerchantId merchant, Instant now, String chosen) {
        return handle.createUpdate(CLOSE.replace(":chosen", chosen)
                        .replace(":role", Matching.ROLE)
                        .replace(":coupons", Coupons.posting("SELECT * FROM confirmed"))
                        .replace(":posting", POST_CLOSING))
                .bind("merchant", merchant.value())
                .bind("coupon", 0L)
                .bind("assignedTo", 0L)
                .bind("now", now);
    }
}
