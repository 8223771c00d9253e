-- check: An order is charged at most once
SELECT merchant_id, reference FROM instruction WHERE ask <> 'refund' AND state = 'succeeded'
GROUP BY merchant_id, reference HAVING count(*) > 1;

-- check: An order has at most one attempt that is open or paid
SELECT merchant_id, reference FROM instruction
WHERE ask <> 'refund' AND state IN ('open', 'closing', 'reversing', 'succeeded')
GROUP BY merchant_id, reference HAVING count(*) > 1;

-- check: A payment's status agrees with its attempts
SELECT p.merchant_id, p.order_no FROM payment p
LEFT JOIN instruction i ON i.merchant_id = p.merchant_id AND i.reference = p.order_no AND i.ask <> 'refund'
GROUP BY p.merchant_id, p.order_no
HAVING p.status NOT IN ('accepted', 'paid', 'failed', 'closed')
    OR (p.status = 'paid') <> coalesce(bool_or(i.state = 'succeeded'), false)
    OR (p.status = 'accepted') <> (coalesce(bool_or(i.state IN ('open', 'closing', 'reversing')), false)
                                   OR (p.checkout AND NOT p.closing AND p.status <> 'paid'));

-- check: Accepted, paid and settled each have their own time, in that order
SELECT merchant_id, order_no FROM payment
WHERE (status = 'paid') <> (paid_at IS NOT NULL) OR (settled_at IS NOT NULL AND NOT coalesce(settled_at >= paid_at, false));

-- check: Every charge and refund belongs to a payment, and an attempt is for its amount
SELECT i.merchant_id, i.no FROM instruction i
LEFT JOIN payment p ON p.merchant_id = i.merchant_id AND p.order_no = i.reference
WHERE i.ask <> 'payout'
  AND (p.order_no IS NULL OR i.currency <> p.currency OR (i.ask <> 'refund' AND i.amount <> p.amount));

-- check: Every payout has one instruction, and no other
SELECT merchant_id, coalesce(p.payout_no, i.no) FROM payout p
FULL JOIN (SELECT *, no AS instruction_no FROM instruction WHERE ask = 'payout') i USING (merchant_id, instruction_no)
WHERE i.reference IS DISTINCT FROM 'payout#' || p.payout_no;

-- check: Only a query has failed a payout
SELECT i.merchant_id, i.no FROM instruction i
WHERE i.ask = 'payout' AND i.state = 'failed' AND 'query' IS DISTINCT FROM (
    SELECT e.source FROM evidence e
    WHERE e.merchant_id = i.merchant_id AND e.reference = i.reference AND e.state = 'failed' ORDER BY e.id LIMIT 1);

-- check: Every payout that bounced has raised an alert
SELECT i.merchant_id, i.no FROM instruction i
WHERE i.ask = 'payout' AND i.state = 'reversed' AND NOT EXISTS (
    SELECT FROM alert a
    WHERE a.merchant_id = i.merchant_id AND a.kind = 'payout_returned' AND a.subject = i.reference || '/' || i.no);

-- check: Only evidence has ended an instruction
SELECT i.merchant_id, i.no FROM instruction i
WHERE i.state IN ('succeeded', 'stray', 'failed', 'reversed') AND NOT EXISTS (
    SELECT FROM evidence e
    WHERE e.merchant_id = i.merchant_id AND e.reference = i.reference AND e.instruction_no = i.no
      AND e.state = i.state AND e.discrepancy IS NULL
      AND split_part(e.outcome, ':', 1) = ANY (CASE i.state
          WHEN 'failed' THEN ARRAY['declined', 'rejected', 'not_sent', 'not_found']
          WHEN 'reversed' THEN ARRAY['declined', 'bounced']
          ELSE ARRAY['succeeded'] END));

-- check: No charge was reported paid after its reversal was recorded
SELECT i.merchant_id, i.no FROM instruction i
JOIN evidence e ON e.merchant_id = i.merchant_id AND e.reference = i.reference AND e.instruction_no = i.no
WHERE i.state = 'succeeded' AND e.state IN ('reversing', 'reversed', 'failed');

-- check: Everything that is still open is due to be looked at
SELECT i.merchant_id, i.no FROM instruction i
WHERE (i.state IN ('open', 'closing', 'reversing') OR i.next_step IS NOT NULL) AND NOT EXISTS (
    SELECT FROM due_work w
    WHERE w.merchant_id = i.merchant_id AND i.next_step IS NOT NULL
      AND w.subject = CASE i.ask WHEN 'payout' THEN 'payout/' ELSE 'payment/' END || i.reference || '/' || i.no)
UNION ALL
SELECT p.merchant_id, p.order_no FROM payment p
WHERE p.checkout AND p.status = 'accepted' AND NOT p.closing AND NOT EXISTS (
    SELECT FROM due_work w WHERE w.merchant_id = p.merchant_id AND w.subject = 'expiry/' || p.order_no);

-- check: Money that nobody wanted is returned, or on its way back
SELECT i.merchant_id, i.no FROM instruction i
WHERE i.state = 'stray' AND NOT EXISTS (
    SELECT FROM instruction r
    WHERE r.merchant_id = i.merchant_id AND r.reference = i.reference AND r.charge_no = i.no
      AND r.amount = i.amount AND r.state <> 'failed');

-- check: Refunds never exceed their charge, and go back through its account
SELECT r.merchant_id, r.charge_no FROM instruction r
LEFT JOIN instruction c ON c.merchant_id = r.merchant_id AND c.no = r.charge_no AND c.state IN ('succeeded', 'stray')
WHERE r.ask = 'refund' AND r.state <> 'failed'
GROUP BY r.merchant_id, r.charge_no
HAVING sum(r.amount) > coalesce(max(c.amount), 0) OR bool_or(r.payee <> c.payee);

-- check: The ledger holds exactly the entries that the instructions call for
WITH called_for AS (
    SELECT i.merchant_id, i.no AS subject, i.amount, i.currency, k.kind,
           replace(k.debit, 'provider', 'provider:' || i.provider || ':' || i.payee) AS debit,
           replace(k.credit, 'provider', 'provider:' || i.provider || ':' || i.payee) AS credit
    FROM instruction i JOIN (VALUES
        ('charge', 'succeeded', 'payment',         'provider',         'merchant'),
        ('charge', 'stray',     'stray',           'provider',         'owed_to_payers'),
        ('return', 'succeeded', 'stray_returned',  'owed_to_payers',   'provider'),
        ('refund', 'open',      'refund_reserved', 'merchant',         'refunds_reserved'),
        ('refund', 'succeeded', 'refund_reserved', 'merchant',         'refunds_reserved'),
        ('refund', 'failed',    'refund_reserved', 'merchant',         'refunds_reserved'),
        ('refund', 'succeeded', 'refund',          'refunds_reserved', 'provider'),
        ('refund', 'failed',    'refund_released', 'refunds_reserved', 'merchant')
    ) k (role, state, kind, debit, credit) ON k.state = i.state
        AND k.role = CASE WHEN i.ask <> 'refund' THEN 'charge' WHEN i.refund_no IS NULL THEN 'return' ELSE 'refund' END
    WHERE i.ask <> 'payout'
    UNION ALL
    SELECT i.merchant_id, i.no, i.amount, i.currency, k.kind, k.debit, k.credit
    FROM payout p JOIN instruction i ON i.merchant_id = p.merchant_id AND i.no = p.instruction_no,
    LATERAL (SELECT 'provider:' || i.provider || ':' || i.payee,
                    CASE WHEN p.draw IS NULL THEN 'own_payout' ELSE 'payout' END,
                    CASE WHEN p.draw IS NULL THEN 'own_funds' ELSE 'merchant' END) n (provider, kind, source),
    LATERAL (VALUES
        (true,                                 n.kind || '_reserved', n.source,           'payouts_reserved'),
        (i.state IN ('succeeded', 'reversed'), 'payout',              'payouts_reserved', n.provider),
        (i.state = 'failed',                   n.kind || '_released', 'payouts_reserved', n.source),
        (i.state = 'reversed',                 n.kind || '_returned', n.provider,         n.source)
    ) k (due, kind, debit, credit) WHERE k.due)
SELECT merchant_id, subject FROM called_for c
FULL JOIN (SELECT * FROM ledger_entry WHERE subject NOT LIKE '%/%') l USING (merchant_id, subject, kind)
WHERE (c.debit, c.credit, c.amount, c.currency) IS DISTINCT FROM (l.debit, l.credit, l.amount, l.currency);

-- check: No account in the ledger is overdrawn
-- A provider's fees and adjustments, and a loss that the merchant has to bear, may take a balance below zero.
-- So may payouts: a provider account is also filled from outside, and a refund can follow its payment's settlement.
SELECT merchant_id, account FROM ledger_entry, LATERAL (VALUES (debit, -amount), (credit, amount)) side (account, credited)
WHERE subject NOT LIKE 'bill/%' AND (subject NOT LIKE 'discrepancy/%' OR (credit = 'merchant' AND account = credit))
  AND (kind NOT LIKE '%payout%' OR account = 'payouts_reserved')
GROUP BY merchant_id, account, currency
HAVING sum(credited) * CASE WHEN account LIKE 'provider:%' THEN -1 ELSE 1 END < 0;

-- check: No merchant was paid out more than it had taken in
SELECT merchant_id, currency FROM ledger_entry WHERE 'merchant' IN (debit, credit)
GROUP BY merchant_id, currency
HAVING sum(CASE WHEN credit = 'merchant' THEN amount WHEN kind = 'payout_reserved' THEN -amount END) < 0;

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
    AND strpos(e.payload, '"number":"' || r.no || '"') > 0
WHERE r.refund_no IS NOT NULL AND r.state <> 'open'
GROUP BY r.merchant_id, r.refund_no HAVING count(e.id) <> 1
UNION ALL
SELECT p.merchant_id, p.payout_no FROM payout p
JOIN instruction i ON i.merchant_id = p.merchant_id AND i.no = p.instruction_no
LEFT JOIN event e ON e.merchant_id = p.merchant_id AND e.reference = i.reference
GROUP BY p.merchant_id, p.payout_no, i.state
HAVING count(*) FILTER (WHERE e.type = 'payout.succeeded') <> (p.succeeded_at IS NOT NULL)::int
    OR count(*) FILTER (WHERE e.type = 'payout.failed') <> (i.state = 'failed')::int
    OR count(*) FILTER (WHERE e.type = 'payout.returned') <> (i.state = 'reversed')::int;

-- check: Every event is delivered, or still being tried, or has raised an alert
-- An endpoint takes a moment to become known on every node.
SELECT e.merchant_id, e.id FROM event e
JOIN webhook_endpoint p ON p.merchant_id = e.merchant_id AND p.created_at < e.created_at - interval '1 second'
WHERE NOT EXISTS (
        SELECT FROM delivery d
        WHERE d.merchant_id = e.merchant_id AND d.event_id = e.id AND d.endpoint_id = p.id AND d.delivered)
  AND NOT EXISTS (
        SELECT FROM due_work w
        WHERE w.merchant_id = e.merchant_id AND w.lane = p.id AND split_part(w.subject, '/', 2) = e.id)
  AND NOT EXISTS (
        SELECT FROM alert a
        WHERE a.merchant_id = e.merchant_id AND a.kind = 'webhook_abandoned' AND a.subject = e.id || '/' || p.id);

-- check: A confirmation is of a booked movement, at its amount, by a trade bill of its account
SELECT c.merchant_id, c.instruction_no FROM confirmation c
LEFT JOIN instruction i ON i.merchant_id = c.merchant_id AND i.no = c.instruction_no AND i.state IN ('succeeded', 'stray')
LEFT JOIN bill b ON b.merchant_id = c.merchant_id AND b.id = c.bill_id AND b.kind = 'trades'
WHERE (c.reference, c.amount, c.provider, c.payee, c.payee, c.bill_date)
    IS DISTINCT FROM (i.reference, i.amount, i.provider, i.payee, b.payee, b.date);

-- check: Suspense holds the difference of each unresolved discrepancy, and nothing else
WITH held AS (
    SELECT merchant_id, subject, sum(CASE credit WHEN 'suspense' THEN amount ELSE -amount END) AS amount
    FROM ledger_entry WHERE 'suspense' IN (debit, credit) GROUP BY merchant_id, subject),
unresolved AS (
    SELECT merchant_id, 'discrepancy/' || id AS subject, difference FROM discrepancy_status WHERE outcome IS NULL)
SELECT merchant_id, subject FROM held FULL JOIN unresolved USING (merchant_id, subject)
WHERE coalesce(amount, 0) <> coalesce(difference, 0);

-- check: A discrepancy that did not heal was resolved by a named person, with a reason
SELECT merchant_id, discrepancy_id FROM resolution WHERE outcome <> 'healed' AND (resolved_by <> '' AND reason <> '') IS NOT TRUE;

-- check: Every bill's original is kept
SELECT merchant_id, id FROM bill b
WHERE file_name IS NOT NULL AND NOT EXISTS (SELECT FROM bill_chunk c WHERE c.merchant_id = b.merchant_id AND c.bill_id = b.id);

-- check: Money goes back to a payer unasked only on the provider's answer to a query
SELECT i.merchant_id, i.no FROM instruction i
WHERE i.state = 'stray' AND 'query' IS DISTINCT FROM (
    SELECT source FROM evidence e
    WHERE e.merchant_id = i.merchant_id AND e.reference = i.reference AND e.instruction_no = i.no AND e.state = 'stray'
    ORDER BY e.id LIMIT 1);
