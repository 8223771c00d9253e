-- The discrepancies that have explained themselves, for close.sql. None of these explanations moves money.
SELECT d.id AS discrepancy_id, 'healed' AS outcome, explanation.fee AS provider_fee,
    NULL AS resolved_by, NULL AS credential, explanation.why AS reason
FROM discrepancy_status d
JOIN LATERAL (SELECT state FROM movement WHERE merchant_id = :merchant AND no = d.number OFFSET 0) i ON true
-- Each row is the reason that is shown, the held fee that is booked after all, and when the reason holds.
JOIN LATERAL (VALUES
    ('A bill has confirmed it.', 0,
        d.kind IN ('ours_only', 'message') AND EXISTS (
            SELECT FROM confirmation c WHERE c.merchant_id = :merchant AND c.instruction_no = d.number OFFSET 0)),
    ('The provider has confirmed it, and it is booked.', d.held_fee,
        d.kind = 'state' AND d.row_kind <> 'reversal' AND i.state IN ('succeeded', 'stray')),
    ('The refund was billed while in progress, and has failed since.', 0,
        d.kind = 'state' AND d.row_kind = 'refund' AND d.in_transit AND i.state = 'failed'),
    ('The payment and its reversal are both in the bills.', d.held_fee,
        d.kind = 'state' AND i.state IN ('reversed', 'failed') AND EXISTS (
            SELECT FROM discrepancy_status other
            WHERE other.merchant_id = :merchant AND other.number = d.number AND other.kind = 'state'
                AND other.row_kind <> d.row_kind AND other.outcome IS NULL))
) explanation (why, fee, holds) ON holds
WHERE d.merchant_id = :merchant AND d.outcome IS NULL AND d.kind IN ('ours_only', 'message', 'state')
