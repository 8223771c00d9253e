-- check: No merchant was paid out more than it had taken in
SELECT merchant_id, currency FROM ledger_entry WHERE 'merchant' IN (debit, credit)
GROUP BY merchant_id, currency
HAVING sum(CASE WHEN credit = 'merchant' THEN amount WHEN kind = 'payout_reserved' THEN -amount END) < 0;

-- check: No collected merchant has had more refunded and paid out than it took in and was advanced
-- Release 0.1.0 set no limit, so a balance counts from the first time that it is drawn on. Fees and losses may overdraw it.
WITH charge AS (
    SELECT i.merchant_id, i.no FROM instruction i
    WHERE i.merchant_id IN (SELECT merchant_id FROM balance_draw) AND i.kind = 'charge' AND i.state = 'succeeded'
        AND i.provider <> 'wallet' AND 'collected' = (
            SELECT arrangement FROM settlement_terms t WHERE t.merchant_id = i.merchant_id AND t.set_at <= i.recorded_at
            ORDER BY t.id DESC LIMIT 1)),
part AS (
    SELECT m.merchant_id, p.currency,
        coalesce(x.amount, CASE p.currency WHEN 'CNY' THEN m.amount END, 0) * CASE m.kind WHEN 'charge' THEN 1 ELSE -1 END
            + (m.kind IN ('refund', 'return'))::int AS amount -- a refund's share is rounded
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
        SELECT FROM fund_bill b WHERE (b.merchant_id, b.provider, b.payee) = (s.merchant_id, s.provider, s.payee)
            AND b.imported_at = s.settled_at) THEN s.status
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
