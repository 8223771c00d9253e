-- check: An account is the sum of its lines, and each line follows from the one before
SELECT merchant_id, account_no FROM (
    SELECT merchant_id, account_no, (line, paid_in, paid_out, bonus, held) <> (row_number() OVER w,
        sum(greatest(amount - bonus_change, 0)) OVER w, sum(greatest(bonus_change - amount, 0)) OVER w,
        sum(bonus_change) OVER w, sum(held_change) OVER w) AS broken
    FROM account_line WINDOW w AS (PARTITION BY merchant_id, account_no ORDER BY line)) l WHERE broken
UNION
SELECT merchant_id, account_no FROM account a FULL JOIN (
    SELECT merchant_id, account_no, count(*) AS lines, sum(greatest(amount - bonus_change, 0)) AS paid_in,
        sum(greatest(bonus_change - amount, 0)) AS paid_out, sum(bonus_change) AS bonus, sum(held_change) AS held
    FROM account_line GROUP BY merchant_id, account_no) l USING (merchant_id, account_no)
WHERE (a.lines, a.paid_in, a.paid_out, a.bonus, a.held)
    IS DISTINCT FROM (coalesce(l.lines, 0), coalesce(l.paid_in, 0), coalesce(l.paid_out, 0), coalesce(l.bonus, 0), coalesce(l.held, 0));

-- check: No account is past its credit limit, and no closed one owes or holds
SELECT merchant_id, account_no FROM account
WHERE held < 0 OR paid_out + held - paid_in > credit_limit OR (status = 'closed' AND (held > 0 OR paid_out > paid_in));

-- check: The accounts' lines are exactly the ledger's entries in their pool
SELECT merchant_id, subject FROM (
    SELECT merchant_id, subject, kind, 'provider:wallet:' || merchant_id || '-' || currency AS pool, currency, amount
    FROM account_line JOIN account USING (merchant_id, account_no)
    UNION ALL
    SELECT merchant_id, subject, kind, pool, currency, debited
    FROM ledger_entry, LATERAL (VALUES (debit, amount), (credit, -amount)) side (pool, debited)
    WHERE (debit LIKE 'provider:wallet:%' OR credit LIKE 'provider:wallet:%') AND pool LIKE 'provider:wallet:%') both_sides
GROUP BY merchant_id, subject, kind, pool, currency HAVING sum(amount) <> 0;

-- check: Each top-up, withdrawal, hold and closing moved its account once, by its amount
WITH paying AS (
    SELECT merchant_id, order_no, status, amount, extras::jsonb #>> '{top_up,account_no}' AS account_no
    FROM payment WHERE strpos(extras, '"top_up"') > 0),
effect (merchant_id, subject, account_no, amount, held) AS (
    SELECT merchant_id, subject, account_no, CASE kind WHEN 'top_up' THEN amount ELSE -amount END, 0 FROM account_adjustment
    UNION ALL
    SELECT merchant_id, 'hold/' || hold_no, account_no, -captured, CASE status WHEN 'held' THEN amount ELSE 0 END FROM account_hold
    UNION ALL
    SELECT merchant_id, 'account/' || account_no, account_no, -handed_back, 0 FROM account WHERE status = 'closed'
    UNION ALL
    SELECT merchant_id, 'top_up_payment/' || order_no, account_no, amount, 0 FROM paying WHERE status = 'paid'
    UNION ALL
    SELECT p.merchant_id, 'top_up_refund/' || r.no, account_no, -coalesce((r.details::jsonb ->> 'of_price')::bigint, r.amount), 0
    FROM paying p JOIN instruction r ON r.merchant_id = p.merchant_id AND r.reference = p.order_no
    WHERE r.refund_no IS NOT NULL AND r.state <> 'failed' AND account_no IS NOT NULL
    UNION ALL
    SELECT merchant_id, subject, account_no, -amount, -held_change FROM account_line
    WHERE split_part(subject, '/', 1) IN ('top_up', 'withdrawal', 'hold', 'account', 'top_up_payment', 'top_up_refund'))
SELECT merchant_id, subject FROM effect WHERE account_no IS NOT NULL
GROUP BY merchant_id, subject, account_no HAVING sum(amount) <> 0 OR sum(held) <> 0;

-- check: Each bonus was given once, and left its account only by being spent or taken back
SELECT merchant_id, subject FROM (
    SELECT merchant_id, 'bonus/' || subject, bonus FROM account_adjustment WHERE bonus > 0
    UNION ALL
    SELECT merchant_id, 'bonus/top_up_payment/' || order_no, (extras::jsonb #>> '{top_up,bonus}')::bigint
    FROM payment WHERE strpos(extras, '"top_up"') > 0 AND status = 'paid'
    UNION ALL
    SELECT merchant_id, subject, -bonus_change FROM account_line WHERE kind = 'bonus') given (merchant_id, subject, bonus)
GROUP BY merchant_id, subject HAVING sum(bonus) <> 0
UNION ALL
SELECT merchant_id, subject FROM account_line WHERE bonus_change <> 0
  AND kind NOT IN ('bonus', 'bonus_taken_back', 'bonus_restored', 'payment', 'refund');

-- check: A refund gave back as bonus what was paid with bonus, and a top-up's refund took its bonus back
WITH part AS (SELECT merchant_id, subject, kind, amount, bonus_change FROM account_line WHERE kind IN ('payment', 'refund'))
SELECT c.merchant_id, c.subject FROM part c
JOIN instruction i ON i.merchant_id = c.merchant_id AND i.charge_no = c.subject
JOIN part r ON r.merchant_id = i.merchant_id AND r.subject = i.no
WHERE c.bonus_change <> 0
GROUP BY c.merchant_id, c.subject, c.amount, c.bonus_change
HAVING sum(r.bonus_change) <> ceil(sum(r.amount) * c.bonus_change / c.amount)
UNION ALL
SELECT p.merchant_id, p.order_no
FROM (
    SELECT merchant_id, order_no, amount, (extras::jsonb #>> '{top_up,bonus}')::bigint AS bonus
    FROM payment WHERE strpos(extras, '"top_up"') > 0) p
JOIN account_line l ON l.merchant_id = p.merchant_id AND l.reference = p.order_no
WHERE p.bonus > 0 AND (l.subject LIKE 'top_up_refund/%' OR l.subject LIKE 'bonus/top_up_refund/%')
GROUP BY p.merchant_id, p.order_no, p.amount, p.bonus
-- A refund that fails among others can leave the rounding out by one.
HAVING coalesce(sum(l.amount) FILTER (WHERE l.kind LIKE 'bonus%'), 0)
    - sum(l.amount) FILTER (WHERE l.kind LIKE 'top_up%') * p.bonus / p.amount >= 1 + count(*) FILTER (WHERE l.kind = 'top_up_restored');

-- check: Every open hold will expire, and every merchant's accounts will be billed
SELECT merchant_id, 'hold-expiry/' || hold_no FROM account_hold WHERE status = 'held'
UNION ALL SELECT id, 'accounts/daily' FROM merchant
EXCEPT SELECT merchant_id, subject FROM due_work;

-- check: A credit statement asks for what its account owed, and only one that fell due freezes it
SELECT s.merchant_id, s.subject FROM credit_statement s
LEFT JOIN account_line l ON l.merchant_id = s.merchant_id AND l.account_no = s.account_no AND l.line = s.last_line
WHERE (s.opening + s.paid_out - s.paid_in, s.repaid_by) IS DISTINCT FROM (l.paid_out - l.paid_in, l.paid_out)
UNION ALL
SELECT merchant_id, account_no FROM account LEFT JOIN (
    SELECT merchant_id, account_no, max(repaid_by) AS repaid_by FROM credit_statement WHERE fell_due
    GROUP BY merchant_id, account_no) s USING (merchant_id, account_no)
WHERE fallen_due <> coalesce(repaid_by, 0);
