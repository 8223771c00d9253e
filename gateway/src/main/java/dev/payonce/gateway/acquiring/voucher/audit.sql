-- check: A voucher is used as often as it counts, and no more than it may be
SELECT merchant_id, id FROM voucher v
FULL JOIN (
    SELECT merchant_id, voucher_id AS id, count(*) FILTER (WHERE status IN ('reserved', 'redeemed')) AS uses
    FROM redemption GROUP BY 1, 2) r USING (merchant_id, id)
WHERE v.used IS DISTINCT FROM coalesce(uses, 0) OR uses > max_uses;

-- check: A payer's uses of a voucher are counted, and are within the limit
SELECT merchant_id, scope FROM voucher_payer counted
FULL JOIN (
    SELECT r.merchant_id, payer_scope(v.batch_no, v.id) AS scope, coalesce(r.payer_ref, '') AS payer_ref, count(*) AS uses,
        min(v.max_uses_per_payer) AS most
    FROM redemption r JOIN voucher v ON v.merchant_id = r.merchant_id AND v.id = r.voucher_id
    WHERE v.max_uses_per_payer IS NOT NULL AND r.status IN ('reserved', 'redeemed') GROUP BY 1, 2, 3
) r USING (merchant_id, scope, payer_ref)
WHERE coalesce(counted.used, 0) <> coalesce(uses, 0) OR uses > most;

-- check: A redemption keeps its voucher's terms
SELECT r.merchant_id, r.no FROM redemption r JOIN voucher v ON v.merchant_id = r.merchant_id AND v.id = r.voucher_id
WHERE r.amount <> least(v.amount, r.spend) OR r.currency <> v.currency OR coalesce(r.spend, 0) < v.min_spend
    OR r.created_at < v.valid_from OR r.created_at >= v.expires_at;

-- check: A payment's voucher is taken off its price, and is reserved, redeemed, released or returned with it
SELECT merchant_id, no FROM (SELECT * FROM redemption WHERE no LIKE 'payment#%') r
FULL JOIN (
    SELECT *, 'payment#' || order_no AS no FROM payment
    WHERE extras LIKE '%"voucher"%' AND extras::jsonb -> 'voucher' IS NOT NULL) p USING (merchant_id, no)
WHERE r.spend IS DISTINCT FROM p.amount OR (p.due_currency = p.currency AND p.due <> p.amount - r.amount)
    OR r.status IS DISTINCT FROM CASE
        WHEN p.status = 'accepted' THEN 'reserved'
        WHEN p.status <> 'paid' THEN 'released'
        WHEN p.due = (
            SELECT sum(amount) FROM instruction i
            WHERE i.merchant_id = p.merchant_id AND i.reference = p.order_no AND i.refund_no IS NOT NULL
                AND i.state = 'succeeded') THEN 'returned'
        ELSE 'redeemed' END;

-- check: A batch of vouchers is whole
SELECT merchant_id, batch_no FROM voucher_batch b
FULL JOIN (
    SELECT merchant_id, batch_no, count(*) AS vouchers, sum(amount) AS worth FROM voucher
    WHERE batch_no IS NOT NULL GROUP BY 1, 2) v USING (merchant_id, batch_no)
WHERE (b.count, b.total) IS DISTINCT FROM (vouchers, worth);
