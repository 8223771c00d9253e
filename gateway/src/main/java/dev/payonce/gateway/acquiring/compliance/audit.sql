-- check: Every converted payment was checked, and nothing was sent for a held one before a person cleared it
SELECT p.merchant_id, p.order_no FROM payment p LEFT JOIN review v USING (merchant_id, order_no)
WHERE p.due_currency <> p.currency AND (
    p.extras::jsonb -> '_screening' IS NULL
    OR (p.extras::jsonb ->> 'review') IS DISTINCT FROM replace(v.status, 'lapsed', 'pending')
    OR (v.status <> 'cleared' AND EXISTS (
        SELECT FROM instruction i WHERE i.merchant_id = p.merchant_id AND i.reference = p.order_no)));

-- check: A review has raised an alert, and ends with its payment or by a named person, with a reason
SELECT v.merchant_id, v.order_no FROM review v LEFT JOIN payment p USING (merchant_id, order_no)
WHERE CASE v.status
        WHEN 'pending' THEN p.status = 'accepted'
        WHEN 'lapsed' THEN p.status = 'closed'
        ELSE decided_by <> '' AND credential <> '' AND reason <> '' AND decided_at < p.expires_at
            AND (v.status = 'cleared' OR p.status = 'closed') END IS NOT TRUE
    OR NOT EXISTS (SELECT FROM alert a WHERE a.merchant_id = v.merchant_id AND a.kind = 'review_waiting' AND a.subject = v.id);

-- check: Exactly the converted payments that are open or paid count towards their payers' limits
SELECT merchant_id, order_no
FROM (SELECT * FROM payment WHERE due_currency <> currency AND payer_ref IS NOT NULL AND status IN ('accepted', 'paid')) p
FULL JOIN (SELECT merchant_id, order_no, payer_ref, sum(amount) AS amount FROM payer_spend
           WHERE counted_at IS NOT NULL GROUP BY 1, 2, 3) s USING (merchant_id, order_no, payer_ref)
WHERE p.due IS DISTINCT FROM s.amount;

-- check: No payer was let past a limit
SELECT s.merchant_id, s.order_no FROM payer_spend s, jsonb_to_recordset(s.limits) l (hours integer, amount bigint)
WHERE l.amount < (
    SELECT sum(earlier.amount) FROM payer_spend earlier
    WHERE earlier.merchant_id = s.merchant_id AND earlier.payer_ref = s.payer_ref AND earlier.turn <= s.turn
      AND earlier.counted_at > s.counted_at - make_interval(hours => l.hours));
