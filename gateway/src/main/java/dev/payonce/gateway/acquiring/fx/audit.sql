-- check: A converted payment is charged its price at its rate and margin, and ends with its quote
-- The price's exponent is not stored, so it is whichever of ISO 4217's makes the sum come out.
SELECT p.merchant_id, p.order_no FROM payment p
CROSS JOIN LATERAL (SELECT p.extras::jsonb -> 'fx' AS fx) e
CROSS JOIN LATERAL jsonb_to_record(coalesce(fx, '{}'))
    x (quote_no text, amount bigint, rate numeric, margin_bp integer, margin bigint, expires_at timestamptz)
LEFT JOIN quote q ON q.merchant_id = p.merchant_id AND q.quote_no = x.quote_no
WHERE p.due_currency <> p.currency AND (
    (p.due_currency = 'CNY' AND x.amount <= p.amount AND p.expires_at <= x.expires_at AND EXISTS (
        SELECT FROM unnest(ARRAY[100, 1, 0.1, 0.01]) fen_a_unit
        WHERE p.due = round(x.amount * fen_a_unit * x.rate * (1 + x.margin_bp * 0.0001))
          AND p.due - x.margin = round(x.amount * fen_a_unit * x.rate))) IS NOT TRUE
    OR (x.quote_no IS NOT NULL AND (q.amount, q.currency, q.rate, q.margin_bp, q.expires_at)
        IS DISTINCT FROM (p.amount, p.currency, x.rate, x.margin_bp, x.expires_at)));

-- check: The ledger holds what the conversions call for, in each currency by itself
WITH sale AS (
    SELECT p.merchant_id, p.order_no, p.currency, p.amount AS price, p.due,
        (p.extras::jsonb #>> '{fx,amount}')::numeric AS converted, (p.extras::jsonb #>> '{fx,margin}')::numeric AS margin,
        coalesce(sum(r.amount) FILTER (WHERE r.state <> 'failed'), 0) AS reserved,
        coalesce(sum((r.details::jsonb ->> 'of_price')::bigint) FILTER (WHERE r.state = 'succeeded'), 0) AS refunded
    FROM payment p LEFT JOIN instruction r ON r.merchant_id = p.merchant_id AND r.reference = p.order_no AND r.refund_no IS NOT NULL
    WHERE p.due_currency <> p.currency AND p.status = 'paid' GROUP BY p.merchant_id, p.order_no),
called_for AS (
    SELECT merchant_id, order_no, held.* FROM sale,
    LATERAL (SELECT converted - div(converted * refunded, price), margin - div(margin * refunded, price)) kept (owed, earned),
    LATERAL (VALUES
        ('merchant', 'CNY', reserved - due), ('fx_margin', 'CNY', earned), ('fx_position', 'CNY', due - reserved - earned),
        ('merchant', currency, owed), ('fx_position', currency, -owed)) held (account, currency, credited)),
posted AS (
    SELECT l.merchant_id, i.reference AS order_no, account, l.currency, sum(credited) AS credited
    FROM ledger_entry l LEFT JOIN instruction i ON i.merchant_id = l.merchant_id AND i.no = l.subject,
    LATERAL (VALUES (debit, -l.amount), (credit, l.amount)) side (account, credited)
    WHERE l.kind LIKE 'fx%' AND l.subject NOT LIKE 'remittance/%' GROUP BY 1, 2, 3, 4)
SELECT merchant_id, order_no FROM called_for c FULL JOIN posted p USING (merchant_id, order_no, account, currency)
WHERE coalesce(c.credited, 0) <> coalesce(p.credited, 0);

-- check: A converted charge or refund is settled at what the ledger gave or took for it
SELECT merchant_id, subject
FROM (SELECT *, instruction_no AS subject FROM conversion WHERE amount > 0) x
FULL JOIN (SELECT * FROM ledger_entry WHERE kind IN ('fx_owed', 'fx_refunded')) l USING (merchant_id, subject)
WHERE (x.amount, x.currency) IS DISTINCT FROM (l.amount, l.currency);

-- check: A settlement's items are all in its currency and under its arrangement
SELECT l.merchant_id, l.lot::text FROM settlement_lot l
JOIN settlement s ON s.merchant_id = l.merchant_id AND s.id = l.settlement_id
WHERE (l.currency, l.arrangement) <> (s.currency, s.arrangement);

-- check: The ledger holds exactly the entries that the remittances call for
WITH called_for AS (
    SELECT merchant_id, 'remittance/' || id AS subject, e.* FROM settlement, LATERAL (VALUES
        ('fx_remitted', 'merchant', 'fx_position', net, currency),
        ('fx_bought', 'fx_position', 'bank', remittance_cost, 'CNY')) e (kind, debit, credit, amount, currency)
    WHERE remittance_ref IS NOT NULL)
SELECT merchant_id, subject FROM called_for c
FULL JOIN (SELECT * FROM ledger_entry WHERE subject LIKE 'remittance/%') l USING (merchant_id, subject, kind)
WHERE (c.debit, c.credit, c.amount, c.currency) IS DISTINCT FROM (l.debit, l.credit, l.amount, l.currency);
