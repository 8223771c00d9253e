-- Step 2. Moves each disputed payment's waiting items to lots of their own, so that the rest can be settled without them.
-- Both updates are written as inserts that conflict, which go by the key however stale the statistics are.
WITH disputed AS MATERIALIZED (SELECT reference FROM disputed_payment WHERE merchant_id = :merchant),
held AS MATERIALIZED (
    SELECT i.*, l.bill_id, l.bill_date, l.provider, l.payee,
        (SELECT coalesce(max(lot), 0) + 1 FROM settlement_lot WHERE merchant_id = :merchant)
            + dense_rank() OVER (ORDER BY lot, order_no) - 1 AS own_lot
    FROM (
        -- The payment's charges and refunds, and its corrections.
        SELECT no FROM disputed,
        LATERAL (SELECT no FROM instruction WHERE merchant_id = :merchant AND reference = disputed.reference OFFSET 0) its
        UNION ALL
        SELECT 'discrepancy/' || discrepancy_id AS no FROM merchant_correction
        WHERE merchant_id = :merchant AND reference = ANY (ARRAY(SELECT reference FROM disputed))) movement,
    LATERAL (
        SELECT merchant_id, lot,
            currency, arrangement, moved_at, order_no, store, kind, source, refund_no, amount, provider_fee, rate_bp, fee, charged, coupon
        FROM settlement_item WHERE merchant_id = :merchant AND source = movement.no OFFSET 0) i,
    LATERAL (
        SELECT bill_id, bill_date, provider, payee, settlement_id, set_aside_for FROM settlement_lot
        WHERE merchant_id = :merchant AND (lot, currency, arrangement) = (i.lot, i.currency, i.arrangement) OFFSET 0) l
    WHERE settlement_id IS NULL AND set_aside_for IS NULL),
moved AS (
    INSERT INTO settlement_item (merchant_id, lot,
        currency, arrangement, moved_at, order_no, store, kind, source, refund_no, amount, provider_fee, rate_bp, fee, charged, coupon)
    SELECT merchant_id, own_lot AS lot,
        currency, arrangement, moved_at, order_no, store, kind, source, refund_no, amount, provider_fee, rate_bp, fee, charged, coupon
    FROM held
    ON CONFLICT (merchant_id, source) DO UPDATE SET lot = excluded.lot)
-- The roll-up gives a row for each new lot, and one with what each old lot has lost.
-- The totals are summed as in Pricing/store-in-lots.sql.
INSERT INTO settlement_lot AS l (merchant_id, lot, currency, arrangement, bill_id, bill_date, provider, payee, set_aside_for,
    items, gross, billed, refunds, fees, provider_fees, corrections)
SELECT merchant_id, coalesce(own_lot, lot) AS lot, currency, arrangement, bill_id, bill_date, provider, payee,
    order_no AS set_aside_for,
    count(*) AS items,
    coalesce(sum(amount) FILTER (WHERE kind = 'payment'), 0) AS gross,
    coalesce(sum(coalesce(charged, amount)) FILTER (WHERE kind = 'payment'), 0) AS billed,
    coalesce(-sum(amount) FILTER (WHERE kind = 'refund'), 0) AS refunds,
    sum(fee) AS fees, sum(provider_fee) AS provider_fees,
    coalesce(sum(amount) FILTER (WHERE kind = 'correction'), 0) AS corrections
FROM held
GROUP BY merchant_id, held.lot, currency, arrangement, bill_id, bill_date, provider, payee, ROLLUP ((own_lot, order_no))
ON CONFLICT (merchant_id, lot, currency, arrangement) DO UPDATE SET
    items = l.items - excluded.items, gross = l.gross - excluded.gross, billed = l.billed - excluded.billed,
    refunds = l.refunds - excluded.refunds, fees = l.fees - excluded.fees,
    provider_fees = l.provider_fees - excluded.provider_fees, corrections = l.corrections - excluded.corrections
