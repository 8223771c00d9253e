-- Step 2. Copies the few rows that are not plain, so that the later steps need not read the whole bill.
CREATE TEMP TABLE odd_row AS
SELECT paired.*,
    -- 2 or more if the bill repeats the row.
    row_number() OVER (PARTITION BY no, kind ORDER BY line) AS copy,
    -- The same bill shows the money coming and going back.
    min(amount) OVER (PARTITION BY no) = -max(amount) OVER (PARTITION BY no) AS undone
FROM paired
WHERE NOT plain
