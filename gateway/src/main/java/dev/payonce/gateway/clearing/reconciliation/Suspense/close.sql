-- Closes the chosen discrepancies, and takes each one's difference out of suspense.
-- :coupon and :assignedTo are 0 unless a person resolves a single discrepancy.
WITH resolved AS (
    INSERT INTO resolution (merchant_id, resolved_at, assigned_to,
        discrepancy_id, outcome, provider_fee, resolved_by, credential, reason)
    SELECT :merchant, :now, nullif(:assignedTo, 0),
        discrepancy_id, outcome, provider_fee, resolved_by, credential, reason
    FROM (<chosen>) chosen
    RETURNING discrepancy_id, outcome, provider_fee, resolved_at),
closed AS (
    SELECT d.merchant_id, d.id, d.kind, d.provider, d.payee, d.currency, d.bill_id, d.number, d.moved_at, d.trace,
        d.difference, d.held_coupon, r.outcome, r.provider_fee, r.resolved_at
    FROM resolved r JOIN discrepancy d ON d.merchant_id = :merchant AND d.id = r.discrepancy_id),

-- A movement that was held back from settlement for want of a matching row is confirmed now, at the amount that we booked.
confirmed AS (
    INSERT INTO confirmation (merchant_id, bill_id, bill_date, provider, payee, currency,
        instruction_no, reference, kind, amount, provider_fee, moved_at, trace, store, coupon)
    SELECT :merchant, b.id AS bill_id, b.date AS bill_date, b.provider, b.payee, i.currency,
        i.no AS instruction_no, i.reference, <role> AS kind, i.amount, d.provider_fee, d.moved_at, d.trace, p.store,
        d.held_coupon + :coupon AS coupon
    FROM closed d
    JOIN bill b ON b.merchant_id = :merchant AND b.id = d.bill_id
    JOIN LATERAL (SELECT * FROM movement WHERE merchant_id = :merchant AND no = d.number OFFSET 0) i
        ON i.state IN ('succeeded', 'stray')
    LEFT JOIN LATERAL (SELECT store FROM payment WHERE merchant_id = :merchant AND order_no = i.reference OFFSET 0) p ON true
    WHERE d.kind = 'ours_only' OR (d.kind = 'state' AND d.outcome = 'healed')
    ON CONFLICT DO NOTHING
    RETURNING instruction_no, kind, provider, payee, amount, coupon),
coupons_posted AS (
    WITH entry AS (<coupon_entries>)
    <post_entries>),

entry AS (
    SELECT merchant_id, 'discrepancy/' || id AS subject, posting.kind, provider, payee, posting.amount, currency,
        resolved_at AS posted_at
    FROM closed,
    -- A coupon never moved, so it is withdrawn and not written off.
    LATERAL (SELECT CASE outcome WHEN 'written_off' THEN sign(difference)::bigint * :coupon ELSE 0 END AS coupon) unmoved,
    LATERAL (VALUES
        ('provider_fee', provider_fee),
        -- What the operator (merchant 0) gives to a merchant is withdrawn here, and booked in that merchant's queue.
        (CASE WHEN outcome = 'to_merchant' AND merchant_id <> 0 THEN 'difference_to_merchant'
            WHEN outcome = 'written_off' THEN 'difference_written_off'
            ELSE 'difference_withdrawn' END, difference - coupon),
        ('difference_withdrawn', coupon)
    ) posting (kind, amount))
<post_entries>
