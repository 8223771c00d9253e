-- Step 3. Prices the refunds that one bill has confirmed. A refund follows its payment's price and arrangement.
WITH refund AS MATERIALIZED (
    SELECT billed.currency, billed.moved_at, billed.reference, billed.store, billed.kind, billed.instruction_no,
        billed.amount, billed.provider_fee, billed.coupon, i.refund_no, i.charge_no,
        paid.amount AS gross, paid.fee, paid.rate_bp,
        -- Release 0.1.0 stored converted sales as remitted even if they were collected.
        CASE WHEN paid.arrangement = 'remitted' AND <arrangement> = 'collected' THEN 'collected'
            ELSE paid.arrangement END AS arrangement,
        -- How much of the payment the refunds that are already priced gave back.
        (SELECT coalesce(sum((SELECT -amount FROM settlement_item WHERE merchant_id = :merchant AND source = other.no)), 0)
            FROM instruction other
            WHERE other.merchant_id = :merchant AND other.reference = billed.reference AND other.charge_no = i.charge_no
        ) AS priced_before
    FROM confirmed_worth billed
    CROSS JOIN LATERAL (
        SELECT refund_no, charge_no FROM instruction WHERE merchant_id = :merchant AND no = billed.instruction_no OFFSET 0) i
    CROSS JOIN LATERAL (
        SELECT :provider AS provider,
            (SELECT recorded_at FROM instruction WHERE merchant_id = :merchant AND no = i.charge_no) AS recorded_at) c
    LEFT JOIN LATERAL (
        SELECT amount, fee, rate_bp, arrangement FROM settlement_item
        WHERE merchant_id = :merchant AND source = i.charge_no OFFSET 0) paid ON true
    WHERE billed.merchant_id = :merchant AND billed.bill_id = :bill AND billed.kind = 'refund'
        AND NOT EXISTS (SELECT FROM settlement_item WHERE merchant_id = :merchant AND source = billed.instruction_no OFFSET 0)),
-- If a refund's payment is still in no bill, the refund waits for it, and its own bill stays unpriced.
waiting AS (
    DELETE FROM priced_bill
    WHERE merchant_id = :merchant AND bill_id = :bill AND EXISTS (SELECT FROM refund WHERE gross IS NULL)),
priced AS (
    SELECT currency, arrangement, moved_at, reference AS order_no, store, kind, instruction_no AS source, refund_no,
        -amount AS amount, provider_fee, rate_bp,
        -- The fee comes back in proportion, rounded on the total refunded so far, so a full refund returns all of it.
        CASE WHEN rate_bp IS NULL THEN provider_fee ELSE -fee_returned(fee, gross,
            (priced_before + sum(amount) OVER (PARTITION BY charge_no ORDER BY instruction_no) - amount)::bigint, amount) END AS fee,
        NULL::bigint AS charged, -coupon AS coupon
    FROM refund
    WHERE gross IS NOT NULL),
<store_in_lots>
