-- Step 4. The movements that we booked and that two bills have passed over, for Suspense/open.sql.
WITH trade_bill AS NOT MATERIALIZED (
    SELECT date, imported_at FROM bill
    WHERE merchant_id = :merchant AND provider = :provider AND payee = :payee AND kind = 'trades')
SELECT 'ours_only' AS kind, NULL::bigint AS line, CASE WHEN refund THEN 'refund' ELSE 'payment' END AS row_kind,
    no AS number, reference, NULL AS provider_ref, NULL AS trace,
    state AS our_state, amount AS our_amount, NULL::bigint AS their_amount, since AS moved_at,
    CASE WHEN refund THEN amount ELSE -amount END AS difference,
    0 AS held_fee, false AS in_transit, NULL AS detail, 0 AS held_coupon
FROM unconfirmed u
JOIN home ON home.merchant_id = :merchant
WHERE u.state IN ('succeeded', 'stray')
    AND NOT EXISTS (SELECT FROM discrepancy d WHERE d.merchant_id = :merchant AND d.number = u.no AND d.kind = 'ours_only')
    -- While its own day's bill or the next is outstanding, later ones prove nothing: bills can arrive in any order.
    -- A bill could have shown the movement if it is of that day or later, and came after the movement was booked.
    AND CASE WHEN day IN (SELECT date FROM trade_bill) AND day + 1 IN (SELECT date FROM trade_bill) THEN (
        SELECT count(DISTINCT b.date) FROM trade_bill b
        WHERE b.date >= u.day AND b.imported_at > (
            SELECT coalesce(max(posted_at), u.since)
            FROM (SELECT posted_at FROM ledger_entry WHERE merchant_id = :merchant AND subject = u.no OFFSET 0) own)) >= 2 END
ORDER BY no
