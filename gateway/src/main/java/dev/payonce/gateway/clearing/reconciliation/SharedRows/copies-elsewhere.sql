-- Counts the other merchants' copies of that row that name a payment of theirs, or that have been booked.
SELECT count(*) AS copies
FROM discrepancy_status
WHERE merchant_id <> :merchant AND <row_key> = :key AND (reference IS NOT NULL OR outcome IN ('to_merchant', 'written_off'))
