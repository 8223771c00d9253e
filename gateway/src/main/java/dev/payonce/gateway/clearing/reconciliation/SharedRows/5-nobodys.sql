-- Step 5. The rows that have no owner and are in no queue, for Suspense/open.sql. They go to the operator's queue.
SELECT CASE u.kind WHEN 'adjustment' THEN u.kind ELSE 'theirs_only' END AS kind, line, u.kind AS row_kind,
    no AS number, NULL AS reference, provider_ref, trace,
    NULL AS our_state, NULL::bigint AS our_amount, abs(amount) AS their_amount, moved_at,
    amount - coupon - fee AS difference, fee AS held_fee, false AS in_transit, NULL AS detail, 0 AS held_coupon
FROM unnumbered u
WHERE NOT EXISTS (SELECT FROM owned o WHERE o.place = u.place)
    AND NOT EXISTS (SELECT FROM queued q WHERE q.key = u.key)
ORDER BY line
