-- Step 2. Prices the payments that one bill has confirmed, at the merchant's price on the bill's day.
WITH rate AS MATERIALIZED (
    SELECT rate_bp FROM price
    WHERE merchant_id = :merchant AND provider = :provider AND effective_from <= :date
    ORDER BY effective_from DESC LIMIT 1),
priced AS (
    SELECT currency,
        -- `charged` is the yuan that the payer paid, and is null unless the price was converted.
        CASE WHEN <arrangement> = 'collected' THEN 'collected' WHEN charged IS NULL THEN 'direct' ELSE 'remitted' END AS arrangement,
        moved_at, reference AS order_no, store, kind, instruction_no AS source, NULL AS refund_no, amount, provider_fee, rate_bp,
        -- With no price, the merchant bears exactly the provider's fee.
        coalesce(fee_at(amount, rate_bp), provider_fee) AS fee,
        charged, coupon
    FROM confirmed_worth billed,
    LATERAL (
        SELECT :provider AS provider,
            (SELECT recorded_at FROM instruction WHERE merchant_id = :merchant AND no = billed.instruction_no) AS recorded_at) c,
    -- A bill prints one fee, so a merchant who bears the instalments bears that fee, whatever its price.
    LATERAL (
        SELECT CASE WHEN (SELECT rate_bp FROM rate) IS NOT NULL AND :instalments AND (
                SELECT merchant_bears_instalments FROM payment WHERE merchant_id = :merchant AND order_no = reference)
            THEN NULL ELSE (SELECT rate_bp FROM rate) END AS rate_bp) own
    WHERE merchant_id = :merchant AND bill_id = :bill AND kind = 'payment'
        -- Each is priced once. A bill with no lot yet has no item, which saves a search for each payment.
        AND NOT (
            EXISTS (SELECT FROM settlement_lot WHERE merchant_id = :merchant AND bill_date = :date AND bill_id = :bill)
            AND EXISTS (SELECT FROM settlement_item WHERE merchant_id = :merchant AND source = billed.instruction_no OFFSET 0))),
<store_in_lots>
