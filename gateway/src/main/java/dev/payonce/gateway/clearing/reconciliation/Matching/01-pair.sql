-- Step 1. Puts our own record beside each row of the bill, and marks the plain rows.
-- One sort finds repeated numbers, and lets both the lookups and the confirmations go in key order.
CREATE TEMP TABLE paired AS
SELECT joined.*, (
    -- It is the only row with its number.
    no IS DISTINCT FROM lag(no) OVER by_number AND no IS DISTINCT FROM lead(no) OVER by_number
    -- We booked this very amount, and no earlier bill has confirmed it.
    AND kind <> 'reversal' AND state IN ('succeeded', 'stray') AND abs(amount) = our_amount AND NOT confirmed
    -- The fee is less than one fen (10000) from the contracted one, since the provider may round either way.
    -- With no contracted rate the comparison is null, and any fee will do.
    AND (fee_error(fee, amount - coupon, :rate, subsidised) >= 10000) IS NOT TRUE
    ) IS TRUE AS plain
FROM (
    SELECT i.amount AS our_amount, i.kind AS our_kind,
        r.line, r.moved_at, r.amount, r.fee, r.coupon, r.pending, r.kind, r.no, r.provider_ref, r.trace,
        r.fund_source, r.fund_code, r.original_no,
        i.reference, i.state, <role> AS role, p.store, p.merchant_bears_instalments AS subsidised,
        i.funding IS NULL AS unfunded, c.instruction_no IS NOT NULL AS confirmed
    -- Adjustments confirm nothing. They go straight to the queue, in step 9.
    FROM (SELECT * FROM bill_row WHERE kind <> 'adjustment' ORDER BY no) r
    -- `home` has one row for each merchant. On Citus, this join takes the query to the merchant's shard.
    JOIN home ON home.merchant_id = :merchant
    -- A row matches only a movement on the same account and in the same direction.
    LEFT JOIN LATERAL (SELECT * FROM <movements> m WHERE merchant_id = :merchant AND no = r.no <by_key>) i
        ON i.provider = :provider AND i.payee = :payee
        AND CASE WHEN r.kind = 'refund' THEN i.kind IN ('refund', 'return', 'transfer') ELSE i.kind IN ('charge', 'incoming') END
    LEFT JOIN LATERAL (
        SELECT store, merchant_bears_instalments FROM payment WHERE merchant_id = :merchant AND order_no = i.reference
            AND (store IS NOT NULL OR merchant_bears_instalments) OFFSET 0) p ON true
    LEFT JOIN LATERAL (
        SELECT instruction_no FROM confirmation WHERE merchant_id = :merchant AND instruction_no = r.no OFFSET 0) c ON true) joined
WINDOW by_number AS (ORDER BY no)
