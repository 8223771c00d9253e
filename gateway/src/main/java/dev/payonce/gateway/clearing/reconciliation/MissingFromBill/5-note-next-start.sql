-- Step 5. The next check of this series starts at the first number that is neither confirmed nor in the queue. It starts
-- no later than :recent, since a newer number may not be committed yet.
INSERT INTO sweep_start (merchant_id, provider, payee, series, first_no)
SELECT :merchant, :provider, :payee, :series, least(min(no), :recent) AS first_no
FROM unconfirmed u
JOIN home ON home.merchant_id = :merchant
WHERE starts_with(no, :series) AND state <> 'stray'
    AND NOT EXISTS (SELECT FROM discrepancy d WHERE d.merchant_id = :merchant AND d.number = u.no AND d.kind = 'ours_only')
ON CONFLICT (merchant_id, provider, payee, series) DO UPDATE SET first_no = excluded.first_no
