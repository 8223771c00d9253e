-- Step 1. Finds the bills that have something to price, and marks them as priced. A bill is priced again whenever more of
-- its discrepancies have closed, since that can confirm a movement or give the merchant a correction.
-- It is marked before it is read, so what is resolved meanwhile is at worst read twice.
WITH marked AS (
    INSERT INTO priced_bill (merchant_id, bill_id, resolutions)
    SELECT :merchant AS merchant_id, b.id AS bill_id, coalesce(resolved.count, 0) AS resolutions
    FROM bill b
    LEFT JOIN (
        SELECT bill_id, count(*) AS count FROM discrepancy_status
        WHERE merchant_id = :merchant AND outcome IS NOT NULL
        GROUP BY bill_id) resolved ON resolved.bill_id = b.id
    WHERE b.merchant_id = :merchant AND (b.kind = 'trades' OR resolved.count > 0)
    EXCEPT
    SELECT merchant_id, bill_id, resolutions FROM priced_bill WHERE merchant_id = :merchant
    ON CONFLICT (merchant_id, bill_id) DO UPDATE SET resolutions = excluded.resolutions
    RETURNING bill_id, resolutions)
SELECT id, date, provider, payee, row_count = payments AS only_payments, resolutions > 0 AS resolved
FROM marked,
-- OFFSET 0, here and in the other files, keeps a look-up on its key however stale the statistics are.
LATERAL (
    SELECT id, date, provider, payee, row_count, payments FROM bill
    WHERE merchant_id = :merchant AND id = marked.bill_id OFFSET 0) b
ORDER BY id
