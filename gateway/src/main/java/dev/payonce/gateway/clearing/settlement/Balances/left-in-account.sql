-- What a merchant's own payouts have left in an account, of the direct sales that came before the last of those payouts.
WITH paid AS MATERIALIZED (
    SELECT coalesce(sum(amount), 0) AS amount, max(recorded_at) AS last
    FROM payout p JOIN instruction i ON i.merchant_id = p.merchant_id AND i.no = p.instruction_no
    WHERE p.merchant_id = :merchant AND draw IS NULL AND provider = :provider AND payee = :payee
        AND state IN ('open', 'succeeded')),
-- Those sales, and their refunds from before and after that payout.
moved AS (
    SELECT CASE m.kind WHEN 'charge' THEN m.amount ELSE -m.amount END AS amount,
        m.recorded_at <= (SELECT last FROM paid) AS earlier
    FROM instruction m JOIN instruction c ON c.merchant_id = m.merchant_id AND c.no = coalesce(m.charge_no, m.no)
    WHERE m.merchant_id = :merchant AND <is_charge_or_refund> AND m.state <> 'failed' AND c.state = 'succeeded'
        AND c.provider = :provider AND c.payee = :payee AND c.recorded_at <= (SELECT last FROM paid)
        AND NOT <arrangement> = 'collected')
SELECT CAST(:name AS text) AS name,
    coalesce((SELECT drawn FROM balance_draw b WHERE b.merchant_id = :merchant AND b.balance = :name), 0) AS drawn,
    0 AS advance, 0 AS disputed,
    -- The payouts may have been paid for from outside, so they take no more than the sales had left.
    greatest(0, (SELECT sum(amount) FROM moved WHERE earlier) - amount)
        + (SELECT coalesce(sum(amount), 0) FROM moved WHERE NOT earlier) AS held
FROM paid
-- There is no row if the charge in question came after the last payout.
WHERE last >= :charged
