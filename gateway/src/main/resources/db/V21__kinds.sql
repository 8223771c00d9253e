-- Citus changes no view or function in a transaction that has used its workers in parallel. Plain PostgreSQL ignores this.
SET LOCAL citus.multi_shard_modify_mode = sequential;

-- No table is rewritten. Each new column's default is true of nearly every row, and costs nothing to add. Each table is
-- read once, and only the other rows are updated.
ALTER TABLE instruction ADD COLUMN kind text NOT NULL DEFAULT 'charge';
UPDATE instruction SET kind = CASE WHEN ask = 'refund' AND refund_no IS NULL THEN 'return' ELSE ask END
WHERE ask IN ('refund', 'payout', 'transfer');
ANALYZE instruction (kind);

ALTER TABLE payment ADD COLUMN top_up boolean NOT NULL DEFAULT false,
    ADD COLUMN merchant_bears_instalments boolean NOT NULL DEFAULT false;
UPDATE payment SET top_up = extras LIKE '%"top_up":{%', merchant_bears_instalments = extras LIKE '%"fee_borne_by":"merchant"%'
WHERE extras LIKE '%"top_up":{%' OR extras LIKE '%"fee_borne_by":"merchant"%';
DROP INDEX payment_top_up;
DROP FUNCTION bears_instalments;

-- These three views are as they were, but for the new columns.
CREATE OR REPLACE VIEW day_takings AS
SELECT l.merchant_id, bill_date, l.currency, store, provider, count(*) FILTER (WHERE kind = 'payment') AS payments,
    coalesce(sum(amount) FILTER (WHERE kind = 'payment'), 0) AS gross,
    coalesce(-sum(amount) FILTER (WHERE kind = 'refund'), 0) AS refunds, sum(fee) AS fees,
    coalesce(sum(amount) FILTER (WHERE kind = 'correction'), 0) AS corrections, sum(amount - fee) AS net,
    coalesce(sum(amount - fee) FILTER (WHERE settlement_id IS NULL), 0) AS unsettled,
    coalesce(sum(amount) FILTER (WHERE provider = 'wallet' AND kind <> 'correction'), 0) AS stored_value,
    coalesce(sum(amount) FILTER (WHERE top_up AND kind <> 'correction'), 0) AS top_ups
FROM settlement_lot l, LATERAL (
    SELECT i.*, (SELECT p.top_up FROM payment p WHERE p.merchant_id = i.merchant_id AND p.order_no = i.order_no) AS top_up
    FROM settlement_item i
    WHERE (i.merchant_id, i.lot, i.currency, i.arrangement) = (l.merchant_id, l.lot, l.currency, l.arrangement) OFFSET 0) item
GROUP BY l.merchant_id, bill_date, l.currency, store, provider;

CREATE OR REPLACE VIEW open_instruction AS
SELECT i.* FROM (
    SELECT DISTINCT merchant_id, split_part(subject, '/', -1) AS no FROM due_work
    WHERE length(split_part(subject, '/', -1)) = 30) job,
LATERAL (SELECT * FROM instruction WHERE merchant_id = job.merchant_id AND no = job.no LIMIT 1) i
WHERE i.state IN ('open', 'closing', 'reversing');

-- Everything that a bill can have a row for. An incoming transfer is the peer's instruction, of the kind 'incoming'.
DROP VIEW movement;
CREATE VIEW movement AS
SELECT merchant_id, no, reference, kind, charge_no, refund_no, amount, currency, provider, payee, state, since, funding
FROM instruction
UNION ALL
SELECT merchant_id, id, 'incoming#' || id, 'incoming', NULL::text COLLATE "C", NULL::text COLLATE "C", amount, currency,
    'peer', peer_no COLLATE "default", CASE state WHEN 'prepared' THEN 'open' WHEN 'credited' THEN 'succeeded' ELSE 'failed' END,
    coalesce(ended_at, recorded_at), NULL
FROM incoming_transfer;
