-- The row that the operator gives to a merchant, for Suspense/open.sql. Its trace number may name that merchant's payment.
SELECT a.kind, line, row_kind, coalesce(number, c.instruction_no) AS number, c.reference, provider_ref, a.trace,
    our_state, c.amount AS our_amount, their_amount, a.moved_at,
    difference, held_fee, false AS in_transit, detail, 0 AS held_coupon
FROM assigned a
JOIN home ON home.merchant_id = :merchant
LEFT JOIN LATERAL (
    SELECT instruction_no, reference, amount FROM confirmation
    WHERE merchant_id = :merchant AND trace = a.trace AND payee = :payee
    ORDER BY moved_at DESC LIMIT 1) c ON true
