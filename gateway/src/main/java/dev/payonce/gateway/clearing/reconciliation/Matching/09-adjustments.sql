-- Step 9. Every chargeback and correction by the provider is a discrepancy. The columns are in the order of step 8's.
SELECT 'adjustment' AS kind, r.line, r.kind AS row_kind, coalesce(r.no, i.no) AS number,
    i.reference, r.provider_ref, r.trace,
    i.state AS our_state, i.amount AS our_amount, abs(r.amount) AS their_amount, r.moved_at,
    r.amount - r.fee AS difference, r.fee AS held_fee, false AS in_transit, NULL AS detail, 0 AS held_coupon
FROM bill_row r
JOIN home ON home.merchant_id = :merchant
-- It concerns the latest movement with its trace number, or else the one whose number it has.
LEFT JOIN LATERAL (
    SELECT no, reference, state, amount FROM instruction
    WHERE merchant_id = :merchant AND provider = :provider AND payee = :payee
        AND no = coalesce((
            SELECT instruction_no FROM confirmation WHERE merchant_id = :merchant AND trace = r.trace
            ORDER BY moved_at DESC LIMIT 1), r.no)
    LIMIT 1) i ON true
WHERE r.kind = 'adjustment'
