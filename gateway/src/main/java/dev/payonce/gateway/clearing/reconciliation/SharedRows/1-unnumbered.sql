-- Step 1. Copies the bill's adjustments, and its rows that match no instruction of this merchant's.
CREATE TEMP TABLE unnumbered AS
SELECT line, moved_at, amount, fee, coupon, kind, no, provider_ref, trace,
    -- An archive's files each count their own lines, so a line's number does not identify a row.
    ctid::text AS place,
    -- Tells a row from the day's others, whatever the file's form. A traced row may have gained a number.
    -- Step 3 makes the same key from a discrepancy.
    concat_ws('/', kind, provider_ref, trace, abs(amount), CASE WHEN trace IS NULL THEN no END) AS key,
    -- The number of ours that it names, itself or as its original payment.
    CASE WHEN no ~ '^[0-9A-Z]{30}$' THEN no ELSE original_no END AS named
FROM bill_row
WHERE kind = 'adjustment' OR line IN (<unmatched_lines>)
