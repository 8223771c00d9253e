package dev.payonce.gateway.clearing.settlement;

import dev.payonce.gateway.infra.value.MerchantId;
import org.jdbi.v3.core.Handle;

/** Keeps items in lots, whose totals are all that a settlement reads. The caller holds the merchant's lock. */
final class Lots {
    private static final String NEXT =
            "(SELECT coalesce(max(lot), 0) + 1 FROM settlement_lot WHERE merchant_id = :merchant)";

    private static final String ITEM = """
            currency, arrangement, moved_at, order_no, store, kind, source, refund_no, amount, provider_fee, rate_bp, fee, charged, coupon""";

    private static final String ADD_LOTS = """
            INSERT INTO settlement_lot AS l (merchant_id, lot, currency, arrangement, bill_id, bill_date, provider, payee,
                set_aside_for, items, gross, billed, refunds, fees, provider_fees, corrections)""";

    private static final String TOTALS = """
            count(*) AS items, coalesce(sum(amount) FILTER (WHERE kind = 'payment'), 0) AS gross,
            coalesce(sum(coalesce(charged, amount)) FILTER (WHERE kind = 'payment'), 0) AS billed,
            coalesce(-sum(amount) FILTER (WHERE kind = 'refund'), 0) AS refunds, sum(fee) AS fees,
            sum(provider_fee) AS provider_fees, coalesce(sum(amount) FILTER (WHERE kind = 'correction'), 0) AS corrections""";

    // Both updates are written as inserts that conflict, which go by the key however stale the statistics are. The
    // roll-up gives a row for each new lot, and one with what each old lot has lost.
    private static final String SET_ASIDE = """
            WITH disputed AS MATERIALIZED (SELECT reference FROM disputed_payment WHERE merchant_id = :merchant),
            held AS MATERIALIZED (
                SELECT i.*, l.*, %1$s + dense_rank() OVER (ORDER BY lot, order_no) - 1 AS own_lot FROM (
                    SELECT no FROM disputed, LATERAL (
                        SELECT no FROM instruction WHERE merchant_id = :merchant AND reference = disputed.reference OFFSET 0) its
                    UNION ALL SELECT 'discrepancy/' || discrepancy_id FROM merchant_correction
                    WHERE merchant_id = :merchant AND reference = ANY (ARRAY(TABLE disputed))) movement,
                LATERAL (SELECT * FROM settlement_item WHERE merchant_id = :merchant AND source = movement.no OFFSET 0) i,
                LATERAL (
                    SELECT bill_id, bill_date, provider, payee, settlement_id, set_aside_for FROM settlement_lot
                    WHERE merchant_id = :merchant AND (lot, currency, arrangement) = (i.lot, i.currency, i.arrangement) OFFSET 0) l
                WHERE settlement_id IS NULL AND set_aside_for IS NULL),
            moved AS (
                INSERT INTO settlement_item (merchant_id, lot, %2$s) SELECT merchant_id, own_lot, %2$s FROM held
                ON CONFLICT (merchant_id, source) DO UPDATE SET lot = excluded.lot)
            %3$s SELECT merchant_id, coalesce(own_lot, lot), currency, arrangement, bill_id, bill_date, provider, payee, order_no, %4$s
            FROM held GROUP BY merchant_id, lot, currency, arrangement, bill_id, bill_date, provider, payee, ROLLUP ((own_lot, order_no))
            ON CONFLICT (merchant_id, lot, currency, arrangement) DO UPDATE SET items = l.items - excluded.items,
                gross = l.gross - excluded.gross, billed = l.billed - excluded.billed, refunds = l.refunds - excluded.refunds,
                fees = l.fees - excluded.fees, provider_fees = l.provider_fees - excluded.provider_fees,
                corrections = l.corrections - excluded.corrections""".formatted(NEXT, ITEM, ADD_LOTS, TOTALS);

    private Lots() {}

    /**
     * SQL that stores items of one bill in new lots, and forgets the takings that were kept for its day. {@code queries}
     * is a {@code WITH} list, in which {@code priced} has the items' columns.
     */
    static String storing(String queries) {
        return """
                WITH %1$s,
                stored AS (
                    INSERT INTO settlement_item (merchant_id, lot, %2$s) SELECT :merchant, %3$s, %2$s FROM priced
                    RETURNING lot, currency, arrangement, kind, amount, charged, fee, provider_fee),
                forgotten AS (DELETE FROM takings WHERE merchant_id = :merchant AND bill_date = :date AND EXISTS (SELECT FROM stored))
                %4$s SELECT :merchant, lot, currency, arrangement, :bill, :date, :provider, :payee, NULL, %5$s
                FROM stored GROUP BY lot, currency, arrangement""".formatted(queries, ITEM, NEXT, ADD_LOTS, TOTALS);
    }

    /** Moves each disputed payment's waiting items to lots of their own, so that the rest can be settled without them. */
    static void setAsideDisputed(Handle handle, MerchantId merchant) {
        handle.createUpdate(SET_ASIDE).bind("merchant", merchant.value()).execute();
    }
}
