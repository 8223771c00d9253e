-- Step 4. The rows that this merchant keeps. A row that the operator (merchant 0) has decided on is not booked again.
CREATE TEMP TABLE kept AS
SELECT place, key
FROM unnumbered u JOIN owned USING (place)
WHERE owner = :merchant AND NOT EXISTS (SELECT FROM queued q WHERE q.key = u.key AND merchant_id = 0 AND outcome <> 'healed')
