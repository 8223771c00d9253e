-- check: Every payout has one instruction, and no other
SELECT merchant_id, coalesce(p.payout_no, i.no) FROM payout p
FULL JOIN (SELECT *, no AS instruction_no FROM instruction WHERE kind = 'payout') i USING (merchant_id, instruction_no)
WHERE i.reference IS DISTINCT FROM 'payout#' || p.payout_no;

-- check: Only a query, or a person, has failed a payout
SELECT i.merchant_id, i.no FROM instruction i
WHERE i.kind = 'payout' AND i.state = 'failed' AND true IS DISTINCT FROM (
    SELECT e.source IN ('query', 'operator') FROM evidence e
    WHERE e.merchant_id = i.merchant_id AND e.reference = i.reference AND e.state = 'failed' ORDER BY e.id LIMIT 1);

-- check: Every payout that bounced has raised an alert
SELECT i.merchant_id, i.no FROM instruction i
WHERE i.kind = 'payout' AND i.state = 'reversed' AND NOT EXISTS (
    SELECT FROM alert a
    WHERE a.merchant_id = i.merchant_id AND a.kind = 'payout_returned' AND a.subject = i.reference || '/' || i.no);
