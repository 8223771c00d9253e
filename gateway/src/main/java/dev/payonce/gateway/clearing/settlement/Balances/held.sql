-- What the operator holds for a merchant in each currency, before fees. Whatever is priced is counted in its lot, and the
-- rest one by one. Only the newest :most charges are read, which can only make the balance smaller.
WITH charge AS MATERIALIZED (
    SELECT no, reference, amount, funding, provider, recorded_at, state FROM instruction i
    WHERE merchant_id = :merchant AND <maybe_unpriced_charge>
    ORDER BY no DESC LIMIT :most),
part AS (
    -- Lots that are not settled, or whose settlement has paid nothing out.
    SELECT currency, gross - refunds + corrections AS held FROM settlement_lot
    WHERE merchant_id = :merchant AND arrangement = 'collected' AND (settlement_id IS NULL OR paid_by IN (
        SELECT id FROM settlement
        WHERE merchant_id = :merchant AND arrangement = 'collected'
            AND (status IN ('carried', 'failed') OR (status = 'paying' AND NOT payout_recorded))))
    UNION ALL
    -- Payments that are not priced yet.
    SELECT (SELECT currency FROM payment WHERE merchant_id = :merchant AND order_no = c.reference) AS currency, <worth> AS held
    FROM charge c
    WHERE state = 'succeeded'
        AND NOT EXISTS (SELECT FROM settlement_item WHERE merchant_id = :merchant AND source = c.no OFFSET 0)
        AND <arrangement> = 'collected'
    UNION ALL
    -- Refunds that are not priced yet, open ones too. Each takes its share of the price from what the charge is worth.
    SELECT p.currency, -div(sum(<worth> * coalesce((r.details::jsonb ->> 'of_price')::numeric, r.amount)), p.amount) AS held
    FROM instruction r,
    LATERAL (
        SELECT no, amount, funding, provider, recorded_at FROM instruction
        WHERE merchant_id = :merchant AND no = r.charge_no OFFSET 0) c,
    LATERAL (SELECT amount, currency FROM payment WHERE merchant_id = :merchant AND order_no = r.reference OFFSET 0) p
    WHERE r.merchant_id = :merchant AND <maybe_unpriced_refund> AND r.state <> 'failed'
        AND NOT EXISTS (SELECT FROM settlement_item WHERE merchant_id = :merchant AND source = r.no OFFSET 0)
        AND <arrangement> = 'collected'
    GROUP BY r.charge_no, p.currency, p.amount
    UNION ALL
    -- Corrections that are not priced yet.
    SELECT currency, difference AS held
    FROM discrepancy_status d, LATERAL (SELECT d.provider, <correction_time> AS recorded_at) c
    WHERE merchant_id = :merchant AND outcome = 'to_merchant'
        AND NOT EXISTS (SELECT FROM settlement_item WHERE merchant_id = :merchant AND source = 'discrepancy/' || d.id OFFSET 0)
        AND <arrangement> = 'collected'
    UNION ALL
    -- The currency that was asked for, and each that has an advance, gets a row even if nothing is held in it.
    SELECT currency, 0 AS held FROM refund_advance WHERE merchant_id = :merchant AND amount > 0
    UNION ALL
    SELECT CAST(:currency AS text) AS currency, 0 AS held),
total AS (SELECT currency, sum(held) AS held FROM part GROUP BY currency)
SELECT currency AS name, held,
    coalesce((SELECT drawn FROM balance_draw b WHERE b.merchant_id = :merchant AND b.balance = total.currency), 0) AS drawn,
    (SELECT count(*) FROM charge) AS charges,
    coalesce((SELECT amount FROM refund_advance a WHERE a.merchant_id = :merchant AND a.currency = total.currency), 0) AS advance,
    -- What bills say has left or never came, for payments whose discrepancies are open.
    (SELECT coalesce(-sum(difference), 0)
        FROM discrepancy_status d, LATERAL (SELECT d.provider, <correction_time> AS recorded_at) c
        WHERE merchant_id = :merchant AND d.currency = total.currency AND outcome IS NULL AND difference < 0
            AND reference IS NOT NULL AND kind <> 'fee' AND NOT in_transit AND <arrangement> = 'collected') AS disputed
FROM total
ORDER BY currency
