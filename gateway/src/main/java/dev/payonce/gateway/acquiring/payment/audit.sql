-- check: An order is charged at most once
SELECT merchant_id, reference FROM instruction WHERE kind = 'charge' AND state = 'succeeded'
GROUP BY merchant_id, reference HAVING count(*) > 1;

-- check: An order has at most one attempt that is open or paid
SELECT merchant_id, reference FROM instruction
WHERE kind = 'charge' AND state IN ('open', 'closing', 'reversing', 'succeeded')
GROUP BY merchant_id, reference HAVING count(*) > 1;

-- check: A payment's status agrees with its attempts
SELECT p.merchant_id, p.order_no FROM payment p
LEFT JOIN instruction i ON i.merchant_id = p.merchant_id AND i.reference = p.order_no AND i.kind = 'charge'
GROUP BY p.merchant_id, p.order_no
HAVING p.status NOT IN ('accepted', 'paid', 'failed', 'closed')
    OR (p.status = 'paid') <> coalesce(bool_or(i.state = 'succeeded'), false)
    OR (p.status = 'accepted') <> (coalesce(bool_or(i.state IN ('open', 'closing', 'reversing')), false)
                                   OR ((p.checkout OR (count(i.no) = 0 AND p.extras::jsonb -> 'review' IS NOT NULL))
                                       AND NOT p.closing AND p.status <> 'paid'));

-- check: Paid payments, and no others, have their own time of payment
SELECT merchant_id, order_no FROM payment WHERE (status = 'paid') <> (paid_at IS NOT NULL);

-- check: Every charge and refund belongs to a payment, and an attempt is for its amount
SELECT i.merchant_id, i.no FROM instruction i
LEFT JOIN payment p ON p.merchant_id = i.merchant_id AND p.order_no = i.reference
WHERE i.kind IN ('charge', 'refund', 'return')
  AND (p.order_no IS NULL OR i.currency <> p.due_currency OR (i.kind = 'charge' AND i.amount <> p.due)
    OR (p.extras IS NULL AND (p.amount, p.currency) <> (p.due, p.due_currency)));

-- check: No charge was reported paid after its reversal was recorded
SELECT i.merchant_id, i.no FROM instruction i
JOIN evidence e ON e.merchant_id = i.merchant_id AND e.reference = i.reference AND e.instruction_no = i.no
WHERE i.state = 'succeeded' AND i.kind <> 'return' AND e.state IN ('reversing', 'reversed', 'failed');

-- check: Money that nobody wanted is returned, or on its way back
SELECT i.merchant_id, i.no FROM instruction i
WHERE i.state = 'stray' AND NOT EXISTS (
    SELECT FROM instruction r
    WHERE r.merchant_id = i.merchant_id AND r.reference = i.reference AND r.charge_no = i.no
      AND r.amount = i.amount AND r.state <> 'failed');

-- check: Refunds never exceed their charge, and go back through its account
SELECT r.merchant_id, r.charge_no FROM instruction r
LEFT JOIN instruction c ON c.merchant_id = r.merchant_id AND c.no = r.charge_no AND c.state IN ('succeeded', 'stray')
WHERE r.kind IN ('refund', 'return') AND r.state <> 'failed'
GROUP BY r.merchant_id, r.charge_no
-- A try at a return is still open for a while after an earlier one has turned out to have paid.
HAVING greatest(sum(r.amount) FILTER (WHERE r.refund_no IS NOT NULL OR r.state = 'succeeded'),
        sum(r.amount) FILTER (WHERE r.state = 'open')) > coalesce(max(c.amount), 0)
    OR bool_or(r.payee <> c.payee);

-- check: No return was sent after another had paid the same money back
-- A send that was already on its way cannot be stopped. None takes 15 seconds to leave.
SELECT sent.merchant_id, sent.instruction_no FROM evidence paid
JOIN instruction i ON i.merchant_id = paid.merchant_id AND i.no = paid.instruction_no AND i.kind = 'return'
JOIN evidence sent ON sent.merchant_id = paid.merchant_id AND sent.reference = paid.reference
    AND sent.instruction_no <> paid.instruction_no AND substr(sent.instruction_no, 2) = substr(paid.instruction_no, 2)
WHERE paid.state = 'succeeded' AND sent.instruction_no <> i.charge_no AND sent.source = 'answer'
    AND sent.asked_at > paid.heard_at + interval '15 seconds';

-- check: Each outcome was announced by exactly one event
SELECT p.merchant_id, p.order_no FROM payment p
LEFT JOIN event e ON e.merchant_id = p.merchant_id AND e.reference = p.order_no
GROUP BY p.merchant_id, p.order_no
HAVING count(*) FILTER (WHERE e.type = 'payment.paid') <> (p.status = 'paid')::int
    OR count(*) FILTER (WHERE e.type = 'payment.closed') <> (p.status = 'closed')::int
    OR count(*) FILTER (WHERE e.type = 'payment.failed') < (p.status = 'failed')::int
UNION ALL
SELECT r.merchant_id, r.refund_no FROM instruction r
LEFT JOIN event e ON e.merchant_id = r.merchant_id AND e.reference = r.reference AND e.type = 'refund.' || r.state
    AND (e.payload IS NULL OR strpos(e.payload, '"number":"' || r.no || '"') > 0) -- a pruned one may be any refund's
WHERE r.refund_no IS NOT NULL AND r.state <> 'open'
GROUP BY r.merchant_id, r.refund_no HAVING count(e.id) = 0 OR count(e.payload) > 1
UNION ALL
SELECT p.merchant_id, p.payout_no FROM payout p
JOIN instruction i ON i.merchant_id = p.merchant_id AND i.no = p.instruction_no
LEFT JOIN event e ON e.merchant_id = p.merchant_id AND e.reference = i.reference
GROUP BY p.merchant_id, p.payout_no, i.state
HAVING count(*) FILTER (WHERE e.type = 'payout.succeeded') <> (p.succeeded_at IS NOT NULL)::int
    OR count(*) FILTER (WHERE e.type = 'payout.failed') <> (i.state = 'failed')::int
    OR count(*) FILTER (WHERE e.type = 'payout.returned') <> (i.state = 'reversed')::int;

-- check: Each payment's columns agree with its extras
SELECT merchant_id, order_no FROM payment
WHERE top_up <> (extras::jsonb -> 'top_up' IS NOT NULL)
    OR merchant_bears_instalments <> (extras::jsonb #>> '{credit,fee_borne_by}' IS NOT DISTINCT FROM 'merchant');
