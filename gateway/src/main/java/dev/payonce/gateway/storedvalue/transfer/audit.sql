-- check: Each transfer is debited once and credited once if it succeeded, and otherwise not at all
WITH moved AS (
    SELECT merchant_id, 'transfer/' || transfer_no AS subject, amount, currency, NULL AS from_peer, peer_no AS to_peer
    FROM transfer WHERE status = 'succeeded'
    UNION ALL
    SELECT merchant_id, 'incoming/' || id, amount, currency, peer_no, NULL FROM incoming_transfer WHERE state = 'credited'),
called_for AS (
    SELECT merchant_id, subject, amount, currency, side.* FROM moved,
    LATERAL (SELECT 'provider:wallet:' || merchant_id || '-' || currency) own (pool),
    LATERAL (VALUES
        ('transfer_out', coalesce('provider:peer:' || from_peer, pool), 'transfers'),
        ('transfer_in', 'transfers', coalesce('provider:peer:' || to_peer, pool))) side (kind, debit, credit))
SELECT merchant_id, subject FROM called_for c
FULL JOIN (SELECT * FROM ledger_entry WHERE 'transfers' IN (debit, credit)) l USING (merchant_id, subject, kind)
WHERE (c.debit, c.credit, c.amount, c.currency) IS DISTINCT FROM (l.debit, l.credit, l.amount, l.currency);

-- check: A transfer touches only the accounts that it names, and holds its amount exactly while it is accepted
WITH effect AS (
    SELECT merchant_id, 'transfer/' || transfer_no AS subject, side.* FROM transfer, LATERAL (VALUES
        (from_account, -amount * (status = 'succeeded')::int, amount * (status = 'accepted')::int),
        (to_account, amount * (status = 'succeeded' AND peer_no IS NULL)::int, 0)) side (account_no, amount, held)
    UNION ALL
    SELECT merchant_id, 'incoming/' || id, to_account, amount, 0 FROM incoming_transfer WHERE state = 'credited'
    UNION ALL
    SELECT merchant_id, subject, account_no, -amount, -held_change FROM account_line
    WHERE subject LIKE 'transfer/%' OR subject LIKE 'incoming/%')
SELECT merchant_id, subject FROM effect GROUP BY merchant_id, subject, account_no HAVING sum(amount) <> 0 OR sum(held) <> 0;

-- check: Only the peer's word has ended a transfer that was accepted for a peer
SELECT merchant_id, coalesce(t.transfer_no, i.no) FROM (SELECT * FROM transfer WHERE peer_no IS NOT NULL) t
FULL JOIN (SELECT *, no AS instruction_no FROM instruction WHERE kind = 'transfer') i USING (merchant_id, instruction_no)
WHERE CASE WHEN i.no IS NULL THEN t.status = 'succeeded' OR (t.status = 'failed' AND t.ended_at <> t.accepted_at)
    ELSE (t.amount, t.peer_no, t.status) IS DISTINCT FROM
            (i.amount, i.payee, CASE WHEN i.state IN ('open', 'closing') THEN 'accepted' ELSE i.state END)
        OR i.state = 'failed' AND NOT EXISTS (
            SELECT FROM evidence e WHERE e.merchant_id = i.merchant_id AND e.reference = i.reference AND e.state = 'failed'
                AND e.source IN ('answer', 'query', 'close') AND e.outcome LIKE 'declined:%') END;

-- check: No two of an account's transfers were being sent at once
WITH run AS (
    SELECT t.merchant_id, t.from_account, t.transfer_no, min(e.id) AS first,
        greatest(max(e.id) FILTER (WHERE e.state = 'open'), min(e.id) FILTER (WHERE e.state <> 'open')) AS last
    FROM transfer t JOIN evidence e ON e.merchant_id = t.merchant_id AND e.reference = 'transfer#' || t.transfer_no
    WHERE t.peer_no IS NOT NULL GROUP BY t.merchant_id, t.transfer_no HAVING bool_or(e.state = 'open'))
SELECT merchant_id, transfer_no FROM (
    SELECT *, lag(last) OVER (PARTITION BY merchant_id, from_account ORDER BY first) AS earlier_last FROM run) ordered
WHERE first < earlier_last;

-- check: Every transfer that waits will get its turn, and every prepared one will expire
SELECT t.merchant_id, t.from_account FROM transfer t
LEFT JOIN instruction i ON i.merchant_id = t.merchant_id AND i.no = t.instruction_no
WHERE t.status = 'accepted' AND NOT EXISTS (
    SELECT FROM due_work w WHERE w.merchant_id = t.merchant_id AND starts_with(w.subject, 'transfer-turn/' || t.from_account || '/'))
GROUP BY t.merchant_id, t.from_account HAVING count(i.no) = 0
UNION ALL
SELECT merchant_id, id FROM incoming_transfer t WHERE state = 'prepared' AND NOT EXISTS (
    SELECT FROM due_work w WHERE w.merchant_id = t.merchant_id AND w.subject = 'incoming-expiry/' || t.id);

-- check: A peer's position is what the ledger says it owes, and what is under way
WITH part AS (
    SELECT merchant_id, peer_no, -owed AS owed, -incoming AS incoming, -outgoing AS outgoing FROM peer
    UNION ALL
    SELECT merchant_id, substr(account, length('provider:peer:') + 1), debited, 0, 0
    FROM ledger_entry, LATERAL (VALUES (debit, amount), (credit, -amount)) side (account, debited)
    WHERE (debit LIKE 'provider:peer:%' OR credit LIKE 'provider:peer:%') AND account LIKE 'provider:peer:%' AND subject NOT LIKE 'discrepancy/%'
    UNION ALL
    SELECT merchant_id, payee, difference, 0, 0 FROM discrepancy_status WHERE provider = 'peer' AND outcome = 'written_off'
    UNION ALL
    SELECT merchant_id, peer_no, 0, amount, 0 FROM incoming_transfer WHERE state = 'prepared'
    UNION ALL
    SELECT merchant_id, peer_no, 0, 0, amount FROM transfer WHERE status = 'accepted' AND peer_no IS NOT NULL)
SELECT merchant_id, peer_no FROM part GROUP BY merchant_id, peer_no
HAVING sum(owed) <> 0 OR sum(incoming) <> 0 OR sum(outgoing) <> 0;

-- check: Each transfer's end was announced once
WITH due AS (
    SELECT merchant_id, 'transfer#' || transfer_no AS reference, 'transfer.' || status AS type FROM transfer WHERE status <> 'accepted'
    UNION ALL
    SELECT merchant_id, 'incoming#' || id, 'transfer.received' FROM incoming_transfer WHERE state = 'credited')
SELECT merchant_id, reference FROM (
    SELECT *, 1 AS owed FROM due
    UNION ALL SELECT merchant_id, reference, type, -1 FROM event WHERE type LIKE 'transfer.%') announcement
GROUP BY merchant_id, reference, type HAVING sum(owed) <> 0;
