-- Step 3. The rows of this day that are in somebody's queue already. A merchant may hold a row that is nobody's, if it
-- imported the day before the account was shared.
CREATE TEMP TABLE queued AS
SELECT d.merchant_id, d.id, r.outcome,
    concat_ws('/', row_kind, provider_ref, trace, their_amount, CASE WHEN trace IS NULL THEN number END) AS key
FROM discrepancy d
-- Discrepancies from release 0.1.0 have their kind of bill and their date only on the bill.
LEFT JOIN bill b ON b.merchant_id = d.merchant_id AND b.id = d.bill_id
LEFT JOIN resolution r ON r.merchant_id = d.merchant_id AND r.discrepancy_id = d.id
WHERE d.merchant_id = ANY (:merchants) AND d.provider = :provider AND d.payee = :payee
    AND coalesce(d.bill_kind, b.kind) = :billKind AND coalesce(d.bill_date, b.date) = :date
    AND d.kind IN ('theirs_only', 'duplicate', 'adjustment')
