-- The ledger entries for the merchant-funded coupons of the new confirmations in `confirmed`. A movement is booked gross
-- when it happens, and only its bill says how much of it never moved.
SELECT :merchant AS merchant_id, 'coupon/' || c.instruction_no AS subject, posting.kind, c.provider, c.payee,
    -- A refund or a return gives its share of the coupon back.
    CASE WHEN c.kind IN ('payment', 'stray') THEN posting.amount ELSE -posting.amount END AS amount,
    posting.currency, CAST(:now AS timestamptz) AS posted_at
FROM confirmed c
JOIN home ON home.merchant_id = :merchant
LEFT JOIN LATERAL (
    SELECT amount, currency FROM conversion WHERE merchant_id = :merchant AND instruction_no = c.instruction_no OFFSET 0) x ON true,
LATERAL (VALUES
    -- In yuan. The coupon on unwanted money is nobody's, so it is written off until the return undoes it.
    (CASE WHEN c.kind IN ('stray', 'return') THEN 'stray_coupon' WHEN x.amount IS NULL THEN 'coupon' ELSE 'coupon_in_yuan' END,
        c.coupon, 'CNY'),
    -- A converted sale's coupon is charged to the merchant in the price's currency.
    ('coupon_converted', pro_rata(c.coupon, x.amount, c.amount), x.currency)
) posting (kind, amount, currency)
WHERE c.coupon > 0
