-- check: An account was charged or refunded exactly when a wallet instruction succeeded, by its amount
SELECT merchant_id, coalesce(i.no, l.subject)
FROM (SELECT *, no AS subject FROM instruction WHERE provider = 'wallet' AND state = 'succeeded') i
FULL JOIN (
    SELECT merchant_id, subject, min(account_no) AS account_no, sum(amount) AS amount FROM account_line
    WHERE kind IN ('payment', 'refund') GROUP BY merchant_id, subject) l USING (merchant_id, subject)
WHERE (l.account_no, l.amount) IS DISTINCT FROM (i.provider_ref, CASE i.kind WHEN 'charge' THEN -i.amount ELSE i.amount END);

-- check: A wallet refund went to the account that paid
SELECT r.merchant_id, r.no FROM instruction r JOIN instruction c ON c.merchant_id = r.merchant_id AND c.no = r.charge_no
WHERE r.provider = 'wallet' AND r.state = 'succeeded' AND r.provider_ref IS DISTINCT FROM c.provider_ref;

-- check: What is spent from accounts is never paid out
SELECT merchant_id, lot::text FROM settlement_lot WHERE provider = 'wallet' AND arrangement <> 'direct';

-- check: The wallet's bills are the gateway's own
SELECT merchant_id, id FROM bill WHERE provider = 'wallet' AND source <> 'provider';
