-- Step 6. The odd rows that confirm a movement after all, for confirm.sql and post-coupons.sql. A wrong amount or fee
-- still shows that the money moved.
SELECT no, reference, role, our_amount,
    -- What a fee is off by belongs to its discrepancy, and must not be settled a second time with the movement.
    CASE discrepancy_kind WHEN 'fee' THEN contracted_fee ELSE fee END AS fee,
    coupon, moved_at, trace, store
FROM judged
WHERE booked AND coalesce(discrepancy_kind, '') IN ('', 'amount', 'fee')
