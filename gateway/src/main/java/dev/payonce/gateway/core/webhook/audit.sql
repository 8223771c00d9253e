-- check: Every event is delivered, or still being tried, or has raised an alert
-- An endpoint takes a moment to become known on every node. One whose removal was reverted counts from then.
WITH endpoint AS MATERIALIZED (
    SELECT p.merchant_id, p.id, greatest(p.created_at, max(c.at)) AS since FROM webhook_endpoint p
    LEFT JOIN rule_change c ON c.merchant_id = p.merchant_id AND c.rule = 'webhook_endpoint/' || p.id
        AND c.from_value = 'null' AND c.undoes IS NOT NULL
    GROUP BY p.merchant_id, p.id)
SELECT e.merchant_id, e.id FROM event e
JOIN endpoint p ON p.merchant_id = e.merchant_id AND p.since < e.created_at - interval '1 second'
WHERE e.payload IS NOT NULL AND NOT EXISTS (
        SELECT FROM delivery d
        WHERE d.merchant_id = e.merchant_id AND d.event_id = e.id AND d.endpoint_id = p.id AND d.delivered)
  AND NOT EXISTS (
        SELECT FROM due_work w
        WHERE w.merchant_id = e.merchant_id AND w.lane = p.id AND split_part(w.subject, '/', 2) = e.id)
  AND NOT EXISTS (
        SELECT FROM alert a
        WHERE a.merchant_id = e.merchant_id AND a.kind = 'webhook_abandoned' AND a.subject = e.id || '/' || p.id);
