-- Counts the merchants, among those whose bills of :date are awaited, that miss a payout for it.
SELECT count(*) AS merchants
FROM home h
WHERE merchant_id = ANY (:merchants)
    AND NOT EXISTS (SELECT FROM settlement WHERE merchant_id = h.merchant_id AND arrangement = 'collected' AND date >= :date)
    AND (
        -- It has been collected at some time since that day began, at :start.
        EXISTS (SELECT FROM settlement_terms WHERE merchant_id = h.merchant_id AND arrangement = 'collected' AND set_at >= :start)
        OR (SELECT arrangement FROM settlement_terms WHERE merchant_id = h.merchant_id AND set_at < :start
            ORDER BY id DESC LIMIT 1) = 'collected'
        -- It is direct, but something from before is still owed to it.
        OR EXISTS (
            SELECT FROM settlement_lot
            WHERE merchant_id = h.merchant_id AND arrangement = 'collected' AND settlement_id IS NULL AND items > 0)
        OR EXISTS (
            SELECT FROM settlement
            WHERE merchant_id = h.merchant_id AND arrangement = 'collected' AND status IN ('carried', 'failed') AND carried_to IS NULL))
