-- Step 8. The discrepancies that step 5 found, for Suspense/open.sql.
SELECT discrepancy_kind AS kind, line, judged.kind AS row_kind, no AS number,
    coalesce(reference, original_order) AS reference, provider_ref, trace,
    state AS our_state, our_amount, abs(amount) AS their_amount, moved_at,
    -- What the books do not explain. If the movement is confirmed, that is only the error. Otherwise it is the whole row.
    CASE WHEN discrepancy_kind = 'fee' THEN contracted_fee - fee
        WHEN discrepancy_kind = 'amount' AND booked THEN amount - CASE kind WHEN 'payment' THEN our_amount ELSE -our_amount END
        ELSE amount - coupon - fee END AS difference,
    -- The part of the printed fee that is in the difference, and so is left out of the bill's fees in step 10.
    CASE WHEN discrepancy_kind = 'fee' THEN fee - contracted_fee
        WHEN discrepancy_kind = 'amount' AND booked THEN 0
        ELSE fee END AS held_fee,
    -- The next bill should explain a refund that is billed on acceptance, or one half of a payment and its reversal
    -- that the cut-off parted.
    discrepancy_kind = 'state'
        AND (pending OR state IN ('reversing', 'reversed') OR (kind = 'reversal' AND state = 'failed')) AS in_transit,
    CASE WHEN discrepancy_kind = 'fee'
        THEN format('The fee is %s, and the contracted rate makes it %s.', fee, contracted_fee) END AS detail,
    -- Kept for the confirmation, if the discrepancy heals.
    CASE WHEN discrepancy_kind = 'state' THEN abs(coupon) ELSE 0 END AS held_coupon
FROM judged
JOIN home ON home.merchant_id = :merchant
-- A refund made at the provider's portal has no number of ours, but it concerns the payment that it names.
LEFT JOIN LATERAL (
    SELECT reference AS original_order FROM instruction
    WHERE merchant_id = :merchant AND no = original_no AND provider = :provider AND payee = :payee
    LIMIT 1) original ON true
WHERE discrepancy_kind IS NOT NULL
