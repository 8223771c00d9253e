-- Step 4. Settles what is owed to the merchant in one currency, which a payout or a remittance then pays.
WITH taken AS (
    UPDATE settlement_lot SET settlement_id = :id, paid_by = :id WHERE <is_ready>
    RETURNING bill_date, items, gross, refunds, fees, provider_fees, corrections),
-- Earlier nets that were carried forward, or whose payouts failed.
owed AS MATERIALIZED (
    SELECT id, net FROM settlement
    WHERE merchant_id = :merchant AND status IN ('carried', 'failed') AND carried_to IS NULL
        AND arrangement = :arrangement AND currency = :currency),
-- With no new item, there is a settlement only if those can now be paid. :least is the smallest amount that can be.
carry AS MATERIALIZED (
    SELECT coalesce(sum(net), 0) AS carried_in, array_agg(id) AS ids FROM owed
    HAVING EXISTS (SELECT FROM taken) OR sum(net) >= :least),
taken_over AS (
    UPDATE settlement SET carried_to = :id
    WHERE merchant_id = :merchant AND id = ANY ((SELECT ids FROM carry)::text[])),
-- Their lots stay in the merchant's balance until this settlement is paid.
passed_on AS (
    UPDATE settlement_lot SET paid_by = :id
    WHERE merchant_id = :merchant AND (SELECT ids FROM carry) IS NOT NULL AND paid_by = ANY ((SELECT ids FROM carry)::text[])),
-- A net of zero needs no payment. One that is negative or too small is carried forward.
netted AS (
    SELECT total.*, carried_in,
        CASE WHEN net >= :least THEN CAST(:due AS text) WHEN net = 0 THEN 'settled' ELSE 'carried' END AS status,
        CASE WHEN net = 0 THEN CAST(:now AS timestamptz) END AS settled_at
    FROM (<total>) total, carry, LATERAL (SELECT gross - refunds - fees + corrections + carried_in AS net) due),
<record>,
posted AS (<post_entries>)
SELECT made.* FROM made
