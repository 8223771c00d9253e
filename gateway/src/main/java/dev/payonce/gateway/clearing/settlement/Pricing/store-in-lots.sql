-- The end of steps 2 to 4. Stores the items in `priced`, and their totals as new lots: one for each currency and arrangement.
-- A settlement reads only the lots' totals, so it takes no longer for a million items than for one.
stored AS (
    INSERT INTO settlement_item (merchant_id, lot,
        currency, arrangement, moved_at, order_no, store, kind, source, refund_no, amount, provider_fee, rate_bp, fee, charged, coupon)
    SELECT :merchant, (SELECT coalesce(max(lot), 0) + 1 FROM settlement_lot WHERE merchant_id = :merchant) AS lot,
        currency, arrangement, moved_at, order_no, store, kind, source, refund_no, amount, provider_fee, rate_bp, fee, charged, coupon
    FROM priced
    RETURNING lot, currency, arrangement, kind, amount, charged, fee, provider_fee),
-- The daily report's stored sums for this day are now out of date.
forgotten AS (DELETE FROM takings WHERE merchant_id = :merchant AND bill_date = :date AND EXISTS (SELECT FROM stored))
INSERT INTO settlement_lot (merchant_id, lot, currency, arrangement, bill_id, bill_date, provider, payee, set_aside_for,
    items, gross, billed, refunds, fees, provider_fees, corrections)
SELECT :merchant, lot, currency, arrangement, :bill, :date, :provider, :payee, NULL AS set_aside_for,
    -- `billed` is the payments in the bill's own currency. Netting/2-set-aside-disputed.sql must sum in the same way.
    count(*) AS items,
    coalesce(sum(amount) FILTER (WHERE kind = 'payment'), 0) AS gross,
    coalesce(sum(coalesce(charged, amount)) FILTER (WHERE kind = 'payment'), 0) AS billed,
    coalesce(-sum(amount) FILTER (WHERE kind = 'refund'), 0) AS refunds,
    sum(fee) AS fees, sum(provider_fee) AS provider_fees,
    coalesce(sum(amount) FILTER (WHERE kind = 'correction'), 0) AS corrections
FROM stored
GROUP BY lot, currency, arrangement
