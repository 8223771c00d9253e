-- Step 3. The plain rows, for confirm.sql and post-coupons.sql.
SELECT no, reference, role, our_amount, fee, coupon, moved_at, trace, store FROM paired WHERE plain
