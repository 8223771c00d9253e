-- Step 4. Makes an item, with no fee, of each of one bill's discrepancies that was resolved as the merchant's gain or loss.
WITH priced AS (
    SELECT k.currency, <arrangement> AS arrangement, k.resolved_at AS moved_at, k.reference AS order_no,
        (SELECT store FROM payment WHERE merchant_id = :merchant AND order_no = k.reference) AS store,
        'correction' AS kind, 'discrepancy/' || d.id AS source, NULL AS refund_no, k.amount, 0 AS provider_fee,
        NULL::integer AS rate_bp, 0 AS fee, NULL::bigint AS charged, 0 AS coupon
    FROM merchant_correction k
    JOIN discrepancy d ON d.merchant_id = :merchant AND d.id = k.discrepancy_id,
    LATERAL (SELECT :provider AS provider, <correction_time> AS recorded_at) c
    WHERE k.merchant_id = :merchant AND d.bill_id = :bill
        AND NOT EXISTS (SELECT FROM settlement_item WHERE merchant_id = :merchant AND source = 'discrepancy/' || d.id OFFSET 0)),
<store_in_lots>
