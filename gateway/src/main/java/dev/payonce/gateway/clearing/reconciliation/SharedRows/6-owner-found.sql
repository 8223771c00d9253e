-- Step 6. The rows in the operator's queue that turn out to be this merchant's, for Suspense/close.sql. An earlier import
-- could not know whose they are, if their payments' own bill was not in yet.
SELECT id AS discrepancy_id, 'healed' AS outcome, 0 AS provider_fee, NULL AS resolved_by, NULL AS credential, :why AS reason
FROM queued
WHERE merchant_id = 0 AND outcome IS NULL AND key IN (SELECT key FROM kept)
