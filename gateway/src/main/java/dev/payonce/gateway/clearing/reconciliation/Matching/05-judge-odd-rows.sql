-- Step 5. Decides what kind of discrepancy each odd row is, or null for none. It reads each instruction again, because
-- step 4 may have changed its state. The first case that fits decides.
CREATE TEMP TABLE judged AS
SELECT r.line, r.moved_at, r.amount, r.fee, r.coupon, r.our_amount, r.pending, r.kind, r.no, r.trace, r.provider_ref,
    r.original_no, r.reference, r.store, i.state, <role> AS role, booked, contracted_fee,
    CASE
        WHEN r.no IS NULL THEN 'theirs_only'
        -- Twice in this bill, or confirmed by an earlier one, or already in the queue.
        WHEN r.copy > 1 OR (r.confirmed AND r.reference IS NOT NULL AND r.kind <> 'reversal') OR seen.number IS NOT NULL
            THEN 'duplicate'
        WHEN r.reference IS NULL THEN 'theirs_only'
        WHEN abs(r.amount) <> r.our_amount THEN 'amount'
        -- A payment and its reversal cancel out, and our books agree.
        WHEN r.undone AND r.kind <> 'refund' AND i.state IN ('reversed', 'failed') THEN NULL
        WHEN NOT booked THEN 'state'
        -- A payment's last refund gives back what the others' rounding left, so each other refund allows one fen more.
        WHEN fee_error(r.fee, r.amount - r.coupon, :rate, r.subsidised) >= 10000 * greatest(1, (
            SELECT count(*) FROM instruction o
            WHERE o.merchant_id = :merchant AND o.reference = r.reference AND o.charge_no = i.charge_no))
            THEN 'fee'
    END AS discrepancy_kind
FROM odd_row r
JOIN home ON home.merchant_id = :merchant
LEFT JOIN LATERAL (SELECT * FROM <movements> m WHERE merchant_id = :merchant AND no = r.no <by_key>) i
    ON r.reference IS NOT NULL
LEFT JOIN (
    SELECT DISTINCT number, row_kind FROM discrepancy
    WHERE merchant_id = :merchant AND provider = :provider AND payee = :payee
        AND kind IN ('theirs_only', 'amount', 'state') AND number IN (SELECT no FROM odd_row)
) seen ON seen.number = r.no AND seen.row_kind = r.kind,
LATERAL (
    SELECT (r.kind <> 'reversal' AND i.state IN ('succeeded', 'stray')) IS TRUE AS booked,
        round((r.amount - r.coupon) * :rate / 10000.0)::bigint AS contracted_fee) known
