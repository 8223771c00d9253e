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
        AND k.role = i.kind
    WHERE i.kind IN ('charge', 'refund', 'return')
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
