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
                                   OR ((p.checkout OR (count(i.no) = 0 AND p.extras::jsonb -> 'review' IS NOT NULL))
                                       AND NOT p.closing AND p.status <> 'paid'));

-- check: Paid payments, and no others, have their own time of payment
SELECT merchant_id, order_no FROM payment WHERE (status = 'paid') <> (paid_at IS NOT NULL);

-- check: Every charge and refund belongs to a payment, and an attempt is for its amount
SELECT i.merchant_id, i.no FROM instruction i
LEFT JOIN payment p ON p.merchant_id = i.merchant_id AND p.order_no = i.reference
WHERE i.ask NOT IN ('payout', 'transfer')
  AND (p.order_no IS NULL OR i.currency <> p.due_currency OR (i.ask <> 'refund' AND i.amount <> p.due)
    OR (p.extras IS NULL AND (p.amount, p.currency) <> (p.due, p.due_currency)));

-- check: Every payout has one instruction, and no other
SELECT merchant_id, coalesce(p.payout_no, i.no) FROM payout p
FULL JOIN (SELECT *, no AS instruction_no FROM instruction WHERE ask = 'payout') i USING (merchant_id, instruction_no)
WHERE i.reference IS DISTINCT FROM 'payout#' || p.payout_no;

-- check: Only a query, or a person, has failed a payout
SELECT i.merchant_id, i.no FROM instruction i
WHERE i.ask = 'payout' AND i.state = 'failed' AND true IS DISTINCT FROM (
    SELECT e.source IN ('query', 'operator') FROM evidence e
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
            || CASE WHEN i.reason = 'ALREADY_REPAID' THEN ARRAY['succeeded'] END -- a second return that paid is not booked
          WHEN 'reversed' THEN ARRAY['declined', 'bounced']
          ELSE ARRAY['succeeded'] END));

-- check: No charge was reported paid after its reversal was recorded
SELECT i.merchant_id, i.no FROM instruction i
JOIN evidence e ON e.merchant_id = i.merchant_id AND e.reference = i.reference AND e.instruction_no = i.no
WHERE i.state = 'succeeded' AND i.no !~ '^[B-H]' AND e.state IN ('reversing', 'reversed', 'failed');

-- check: Everything that is still open is due to be looked at
SELECT i.merchant_id, i.no FROM instruction i
WHERE (i.state IN ('open', 'closing', 'reversing') OR i.next_step IS NOT NULL) AND NOT EXISTS (
    SELECT FROM due_work w
    WHERE w.merchant_id = i.merchant_id AND i.next_step IS NOT NULL
      AND w.subject = CASE i.ask WHEN 'payout' THEN 'payout/' WHEN 'transfer' THEN 'transfer/' ELSE 'payment/' END
          || i.reference || '/' || i.no)
UNION ALL
SELECT p.merchant_id, p.order_no FROM payment p
WHERE (p.checkout OR p.extras::jsonb ->> 'review' = 'pending') AND p.status = 'accepted' AND NOT p.closing AND NOT EXISTS (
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
-- A try at a return is still open for a while after an earlier one has turned out to have paid.
HAVING greatest(sum(r.amount) FILTER (WHERE r.refund_no IS NOT NULL OR r.state = 'succeeded'),
        sum(r.amount) FILTER (WHERE r.state = 'open')) > coalesce(max(c.amount), 0)
    OR bool_or(r.payee <> c.payee);

-- check: No return was sent after another had paid the same money back
-- A send that was already on its way cannot be stopped. None takes 15 seconds to leave.
SELECT sent.merchant_id, sent.instruction_no FROM evidence paid
JOIN evidence sent ON sent.merchant_id = paid.merchant_id AND sent.reference = paid.reference
    AND sent.instruction_no <> paid.instruction_no AND substr(sent.instruction_no, 2) = substr(paid.instruction_no, 2)
WHERE paid.instruction_no ~ '^[B-H]' AND paid.state = 'succeeded' AND sent.instruction_no ~ '^[B-H]' AND sent.source = 'answer'
    AND sent.asked_at > paid.heard_at + interval '15 seconds';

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
    WHERE i.ask NOT IN ('payout', 'transfer')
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
FULL JOIN (SELECT * FROM ledger_entry WHERE subject NOT LIKE '%/%' AND kind NOT LIKE 'fx%') l USING (merchant_id, subject, kind)
WHERE (c.debit, c.credit, c.amount, c.currency) IS DISTINCT FROM (l.debit, l.credit, l.amount, l.currency);

-- check: The ledger's sums by the hour are its entries'
SELECT merchant_id, hour::text FROM (
    SELECT merchant_id, hour, kind, debit, credit, currency, -entries AS entries, -amount AS amount FROM ledger_hour
    UNION ALL
    SELECT merchant_id, date_bin('1 hour', posted_at, timestamptz 'epoch'), kind, debit, credit, currency, 1, amount
    FROM ledger_entry JOIN (SELECT merchant_id, max(hour) AS last FROM ledger_hour GROUP BY merchant_id) summed USING (merchant_id)
    WHERE posted_at < last + interval '1 hour' AND written_at - posted_at <= interval '1 hour') both_sides
GROUP BY merchant_id, hour, kind, debit, credit, currency HAVING sum(entries) <> 0 OR sum(amount) <> 0;

-- check: No account in the ledger is overdrawn
-- A provider's fees and adjustments, and a loss that the merchant has to bear, may take a balance below zero.
-- So may payouts: a provider account is also filled from outside, and a refund can follow its payment's settlement.
SELECT merchant_id, account FROM (
    SELECT merchant_id, left(subject, strpos(subject, '/')) AS subject, kind, debit, credit, currency, sum(amount) AS amount
    FROM ledger_entry GROUP BY 1, 2, 3, 4, 5, 6) alike, LATERAL (VALUES (debit, -amount), (credit, amount)) side (account, credited)
WHERE subject NOT LIKE 'bill/%' AND (subject NOT LIKE 'discrepancy/%' OR (credit = 'merchant' AND account = credit))
  AND (kind NOT LIKE '%payout%' OR account = 'payouts_reserved') AND subject NOT LIKE 'settlement/%'
  AND subject NOT LIKE 'settle-up/%' AND account NOT LIKE 'provider:peer:%' -- either bank may owe the other
  AND subject NOT LIKE 'remittance/%' AND subject NOT LIKE 'coupon/%' AND account <> 'fx_position'
  AND account NOT LIKE 'provider:wallet:%' AND account NOT IN ('own_funds', 'bonuses') -- accounts may hold money or owe it
GROUP BY merchant_id, account, currency
HAVING sum(credited) * CASE WHEN account LIKE 'provider:%' OR account = 'offline_debts' THEN -1 ELSE 1 END < 0;

-- check: No merchant was paid out more than it had taken in
SELECT merchant_id, currency FROM ledger_entry WHERE 'merchant' IN (debit, credit)
GROUP BY merchant_id, currency
HAVING sum(CASE WHEN credit = 'merchant' THEN amount WHEN kind = 'payout_reserved' THEN -amount END) < 0;

-- check: No collected merchant has had more refunded and paid out than it took in and was advanced
-- Release 0.1.0 set no limit, so a balance counts from the first time that it is drawn on. Fees and losses may overdraw it.
WITH charge AS (
    SELECT i.merchant_id, i.no FROM instruction i
    WHERE i.merchant_id IN (SELECT merchant_id FROM balance_draw) AND i.no LIKE 'P%' AND i.state = 'succeeded'
        AND i.provider <> 'wallet' AND 'collected' = (
            SELECT arrangement FROM settlement_terms t WHERE t.merchant_id = i.merchant_id AND t.set_at <= i.recorded_at
            ORDER BY t.id DESC LIMIT 1)),
part AS (
    SELECT m.merchant_id, p.currency,
        coalesce(x.amount, CASE p.currency WHEN 'CNY' THEN m.amount END, 0) * CASE m.ask WHEN 'refund' THEN -1 ELSE 1 END
            + (m.ask = 'refund')::int AS amount -- a refund's share is rounded
    FROM charge c JOIN instruction m ON m.merchant_id = c.merchant_id AND coalesce(m.charge_no, m.no) = c.no AND m.state <> 'failed'
    JOIN payment p ON p.merchant_id = m.merchant_id AND p.order_no = m.reference
    LEFT JOIN conversion x ON x.merchant_id = m.merchant_id AND x.instruction_no = m.no
    UNION ALL SELECT merchant_id, currency, amount FROM merchant_correction WHERE amount > 0
    UNION ALL SELECT merchant_id, currency, highest FROM refund_advance
    UNION ALL
    SELECT merchant_id, currency, -net FROM settlement
    WHERE arrangement = 'collected' AND (status IN ('settled', 'payable') OR (status = 'paying' AND payout_recorded)))
SELECT part.merchant_id, currency FROM part JOIN balance_draw d ON d.merchant_id = part.merchant_id AND d.balance = part.currency
GROUP BY part.merchant_id, currency HAVING sum(amount) < 0;

-- check: No merchant has paid out of an account that the operator holds
-- A payout that was asked for as the terms changed may be recorded a moment later.
SELECT p.merchant_id, p.payout_no FROM payout p JOIN instruction i ON i.merchant_id = p.merchant_id AND i.no = p.instruction_no
WHERE p.draw IS NULL AND (EXISTS (
    SELECT FROM operator_account a WHERE a.merchant_id = i.merchant_id AND a.provider = i.provider AND a.payee = i.payee
        AND a.since < i.recorded_at - interval '1 second')
    OR 'collected' = (
        SELECT CASE WHEN t.set_at < i.recorded_at - interval '1 second' THEN arrangement END FROM settlement_terms t
        WHERE t.merchant_id = i.merchant_id AND t.set_at <= i.recorded_at ORDER BY t.id DESC LIMIT 1));

-- check: Each payment and refund is settled by whoever held its money when it was charged
-- Release 0.1.0 settled converted sales of both kinds together, and those settlements have a collected_net.
SELECT item.merchant_id, item.source FROM item_in_lot item
JOIN instruction own ON own.merchant_id = item.merchant_id AND own.no = item.source
JOIN instruction charge ON charge.merchant_id = own.merchant_id AND charge.no = coalesce(own.charge_no, own.no)
LEFT JOIN settlement s ON s.merchant_id = item.merchant_id AND s.id = item.settlement_id
WHERE (item.arrangement = 'collected' OR item.merchant_id IN (SELECT merchant_id FROM settlement_terms))
    AND charge.provider <> 'wallet' AND s.collected_net IS NULL AND (item.arrangement = 'collected') <> coalesce((
        SELECT t.arrangement = 'collected' FROM settlement_terms t
        WHERE t.merchant_id = charge.merchant_id AND t.set_at <= charge.recorded_at ORDER BY t.id DESC LIMIT 1), false);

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

-- check: A confirmation is of a booked movement, at its amount, by a trade bill of its account
SELECT c.merchant_id, c.instruction_no FROM confirmation c
LEFT JOIN movement i ON i.merchant_id = c.merchant_id AND i.no = c.instruction_no AND i.state IN ('succeeded', 'stray')
LEFT JOIN bill b ON b.merchant_id = c.merchant_id AND b.id = c.bill_id AND b.kind = 'trades'
WHERE (c.reference, c.amount, c.provider, c.payee, c.payee, c.bill_date)
    IS DISTINCT FROM (i.reference, i.amount, i.provider, i.payee, b.payee, b.date);

-- check: Each coupon that a bill took off is booked, against the provider and whoever bears it
WITH called_for AS (
    SELECT merchant_id, 'coupon/' || instruction_no AS subject, due.account, due.currency,
        due.credited * CASE WHEN c.kind IN ('payment', 'stray') THEN 1 ELSE -1 END AS credited
    FROM confirmation c JOIN confirmed_worth w USING (merchant_id, instruction_no), LATERAL (VALUES
        ('provider:' || c.provider || ':' || c.payee, c.currency, c.coupon),
        (CASE WHEN c.kind IN ('payment', 'refund') THEN 'merchant' ELSE 'write_offs' END, w.currency, -w.coupon)
    ) due (account, currency, credited) WHERE c.coupon <> 0),
posted AS (
    SELECT merchant_id, subject, account, currency, credited
    FROM ledger_entry, LATERAL (VALUES (debit, -amount), (credit, amount)) side (account, credited)
    WHERE subject LIKE 'coupon/%' AND account <> 'fx_position')
SELECT merchant_id, subject FROM called_for c FULL JOIN posted p USING (merchant_id, subject, account, currency)
WHERE coalesce(c.credited, 0) <> coalesce(p.credited, 0);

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

-- check: A row of a shared account's bill is in one queue
-- Release 0.1.0 gave it to every merchant, and wrote no bill_date. The operator's is left out once it has passed to a merchant.
SELECT max(d.merchant_id), max(d.id) FROM discrepancy d
LEFT JOIN resolution r ON r.merchant_id = d.merchant_id AND r.discrepancy_id = d.id
WHERE d.bill_date IS NOT NULL AND d.kind IN ('theirs_only', 'adjustment') AND d.provider <> 'peer'
    AND (d.merchant_id = 0 AND r.outcome IN ('healed', 'to_merchant')) IS NOT TRUE
GROUP BY d.provider, d.payee, d.bill_kind, d.bill_date, d.row_kind, d.provider_ref, d.trace, d.their_amount,
    CASE WHEN d.trace IS NULL THEN d.number END
HAVING min(d.merchant_id) <> max(d.merchant_id);

-- check: A payment that a person confirmed has lost the coupon that it records
-- Release 0.1.0 took none off, and wrote no bill_date.
SELECT d.merchant_id, d.number FROM discrepancy d
JOIN resolution r ON r.merchant_id = d.merchant_id AND r.discrepancy_id = d.id AND r.outcome IN ('ours_stands', 'written_off')
JOIN confirmation c ON c.merchant_id = d.merchant_id AND c.instruction_no = d.number AND c.kind = 'payment'
JOIN instruction i ON i.merchant_id = d.merchant_id AND i.no = d.number
WHERE d.kind = 'ours_only' AND d.bill_date IS NOT NULL AND c.coupon <> merchant_coupon(i.funding, i.amount);

-- check: Every bill's original is kept
SELECT merchant_id, id FROM bill b
WHERE file_name IS NOT NULL AND NOT EXISTS (SELECT FROM bill_chunk c WHERE c.merchant_id = b.merchant_id AND c.bill_id = b.id);

-- check: Money goes back to a payer unasked only on the provider's answer to a query
SELECT i.merchant_id, i.no FROM instruction i
WHERE i.state = 'stray' AND 'query' IS DISTINCT FROM (
    SELECT source FROM evidence e
    WHERE e.merchant_id = i.merchant_id AND e.reference = i.reference AND e.instruction_no = i.no AND e.state = 'stray'
    ORDER BY e.id LIMIT 1);

-- check: Only what a bill has confirmed, or a person has resolved, is priced for settlement
WITH confirmed AS (
    SELECT merchant_id, instruction_no AS source, CASE kind WHEN 'payment' THEN amount ELSE -amount END AS amount
    FROM confirmed_worth WHERE kind IN ('payment', 'refund')
    UNION ALL SELECT merchant_id, 'discrepancy/' || discrepancy_id, amount FROM merchant_correction)
SELECT merchant_id, source FROM settlement_item i LEFT JOIN confirmed c USING (merchant_id, source)
WHERE i.amount IS DISTINCT FROM c.amount;

-- check: Pricing has passed over no confirmed payment or refund
SELECT merchant_id, instruction_no FROM confirmation c JOIN priced_bill p USING (merchant_id, bill_id)
WHERE kind IN ('payment', 'refund')
  AND NOT EXISTS (SELECT FROM settlement_item i WHERE i.merchant_id = c.merchant_id AND i.source = c.instruction_no)
  AND p.resolutions = (
    SELECT count(outcome) FROM discrepancy_status d WHERE d.merchant_id = c.merchant_id AND d.bill_id = c.bill_id);

-- check: Each fee is its price's, and refunds have returned their share of it
SELECT merchant_id, source FROM settlement_item WHERE rate_bp IS NULL AND fee <> provider_fee
UNION ALL
SELECT merchant_id, order_no FROM (
    SELECT merchant_id, order_no, max(rate_bp) AS rate_bp, max(amount) AS gross, -sum(least(amount, 0)) AS refunded,
        sum(fee) FILTER (WHERE kind = 'payment') AS fee, -sum(least(fee, 0)) AS returned
    FROM settlement_item WHERE rate_bp IS NOT NULL GROUP BY merchant_id, order_no) sale
WHERE fee IS DISTINCT FROM round(gross * 0.0001 * rate_bp) OR abs(returned * gross - fee * refunded) * 2 > gross;

-- check: Nothing was settled while it was in dispute
-- A discrepancy takes a while to be committed, so only those of the item's own bill are sure to have been seen.
SELECT i.merchant_id, i.source FROM discrepancy_status d
JOIN confirmation c ON c.merchant_id = d.merchant_id AND c.instruction_no = d.number AND c.bill_id = d.bill_id
JOIN item_in_lot i ON i.merchant_id = c.merchant_id AND i.source = c.instruction_no
WHERE d.status = 'open' AND NOT d.in_transit AND i.settlement_id IS NOT NULL;

-- check: Every item is in a lot, whose totals count it
SELECT merchant_id, lot::text FROM (
    SELECT merchant_id, lot, currency, arrangement, -items AS items, refunds - gross - corrections AS amount, -billed AS billed,
        -fees AS fee, -provider_fees AS provider_fee FROM settlement_lot
    UNION ALL
    SELECT merchant_id, lot, currency, arrangement, 1, amount, coalesce(charged, amount) * (kind = 'payment')::int, fee, provider_fee
    FROM settlement_item) both_sides
GROUP BY merchant_id, lot, currency, arrangement
HAVING (sum(items), sum(amount), sum(billed), sum(fee), sum(provider_fee)) <> (0, 0, 0, 0, 0);

-- check: A settlement is the sum of its items and of the nets that it took over
WITH item AS (
    SELECT merchant_id, settlement_id AS id, count(*) AS items, sum(amount) AS amount, sum(fee) AS fees
    FROM item_in_lot WHERE settlement_id IS NOT NULL GROUP BY merchant_id, settlement_id),
carried AS (
    SELECT merchant_id, carried_to AS id, sum(net) AS net, bool_and(status IN ('carried', 'failed')) AS unpaid
    FROM settlement WHERE carried_to IS NOT NULL GROUP BY merchant_id, carried_to)
SELECT merchant_id, id FROM settlement s FULL JOIN item i USING (merchant_id, id) FULL JOIN carried c USING (merchant_id, id)
WHERE NOT c.unpaid OR (s.items, s.gross - s.refunds + s.corrections, s.fees, s.carried_in)
    IS DISTINCT FROM (coalesce(i.items, 0), coalesce(i.amount, 0), coalesce(i.fees, 0), coalesce(c.net, 0));

-- check: The takings that are kept for daily reports are their days' items'
SELECT merchant_id, bill_date::text FROM (
    SELECT merchant_id, bill_date, store, provider, currency, -payments AS payments, -net AS net, -unsettled AS unsettled FROM takings
    UNION ALL
    SELECT merchant_id, bill_date, store, provider, currency, (kind = 'payment')::int, amount - fee,
        (amount - fee) * (settlement_id IS NULL)::int
    FROM item_in_lot JOIN (SELECT DISTINCT merchant_id, bill_date FROM takings) kept USING (merchant_id, bill_date)) both_sides
GROUP BY merchant_id, bill_date, store, provider, currency HAVING sum(payments) <> 0 OR sum(net) <> 0 OR sum(unsettled) <> 0;

-- check: A settlement is settled only by a fund statement, a remittance, or a payout of its net that succeeded
SELECT s.merchant_id, s.id FROM settlement s
LEFT JOIN payout p ON p.merchant_id = s.merchant_id AND p.payout_no = s.id AND p.draw IS NOT NULL
LEFT JOIN instruction i ON i.merchant_id = p.merchant_id AND i.no = p.instruction_no
WHERE (s.status = 'settled') <> (s.settled_at IS NOT NULL) OR i.amount <> s.net OR s.status <> CASE
    WHEN i.state = 'open' THEN 'paying' WHEN i.state = 'succeeded' THEN 'settled' WHEN i.state IS NOT NULL THEN 'failed'
    WHEN s.status <> 'settled' OR s.net = 0 OR s.remittance_ref IS NOT NULL OR EXISTS (
        SELECT FROM bill b WHERE (b.merchant_id, b.provider, b.payee) = (s.merchant_id, s.provider, s.payee)
            AND (b.kind = 'funds' OR b.provider IN ('unionpay', 'wallet')) AND b.imported_at = s.settled_at) THEN s.status
    ELSE 'unproven' END;

-- check: A payment has settled_at exactly if its money has reached the merchant
-- A payment shows the time of the settlement that its lot is paid by.
WITH link AS MATERIALIZED (SELECT merchant_id, id, carried_to FROM settlement),
outcome AS MATERIALIZED (
    WITH RECURSIVE chain AS (
        SELECT merchant_id, id, id AS last FROM link WHERE carried_to IS NULL
        UNION ALL SELECT s.merchant_id, s.id, c.last FROM link s JOIN chain c ON c.merchant_id = s.merchant_id AND c.id = s.carried_to)
    SELECT * FROM chain)
SELECT l.merchant_id, l.lot::text FROM settlement_lot l
LEFT JOIN outcome o ON o.merchant_id = l.merchant_id AND o.id = l.settlement_id
WHERE l.paid_by IS DISTINCT FROM o.last
UNION ALL
SELECT i.merchant_id, i.order_no FROM settlement_item i JOIN payment p USING (merchant_id, order_no)
WHERE i.kind = 'payment' AND p.status <> 'paid';

-- check: The ledger holds exactly the entries that the settlements call for
WITH called_for AS (
    SELECT merchant_id, 'settlement/' || id AS subject, account, credited FROM settlement, LATERAL (VALUES
        ('fee_income', fees),
        ('merchant', -fees - CASE arrangement WHEN 'direct' THEN net ELSE 0 END),
        ('own_funds', CASE arrangement WHEN 'direct' THEN gross - refunds + corrections - provider_fees END),
        ('fees_to_invoice', CASE arrangement WHEN 'direct' THEN provider_fees - fees END)) due (account, credited)),
posted AS (
    SELECT merchant_id, subject, account, sum(credited) AS credited
    FROM ledger_entry, LATERAL (VALUES (debit, -amount), (credit, amount)) side (account, credited)
    WHERE subject LIKE 'settlement/%' GROUP BY merchant_id, subject, account)
SELECT merchant_id, subject FROM called_for c FULL JOIN posted p USING (merchant_id, subject, account)
WHERE coalesce(c.credited, 0) <> coalesce(p.credited, 0);

-- check: Every settlement is announced or under way, and every merchant's next one is due
SELECT merchant_id, id FROM settlement s
WHERE NOT (status = 'paying' AND payout_recorded)
  AND 1 <> (SELECT count(*) FROM event e
            WHERE e.merchant_id = s.merchant_id AND e.reference = 'settlement#' || s.id AND e.type = 'settlement.' || s.status)
  AND NOT EXISTS (SELECT FROM due_work w WHERE w.merchant_id = s.merchant_id AND w.subject LIKE 'settlement-step/' || s.id || '/%')
UNION ALL
(SELECT id, 'daily' FROM merchant EXCEPT SELECT merchant_id, 'daily' FROM due_work WHERE subject = 'settlement/daily');

-- check: Every settlement that failed, or whose payout was refused, has raised an alert
SELECT merchant_id, id FROM settlement s WHERE (status = 'failed' OR payout_refused) AND NOT EXISTS (
    SELECT FROM alert a WHERE a.merchant_id = s.merchant_id AND a.kind = 'settlement_failed' AND a.subject = s.id);
