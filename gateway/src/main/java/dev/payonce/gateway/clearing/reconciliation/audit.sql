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
