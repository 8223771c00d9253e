-- Step 7. Records how payers paid, where the bill tells and no message did.
-- A charge that has succeeded never changes again, so no payment waits for these rows' locks.
WITH r AS (
    SELECT no, json_build_array(json_build_object('source', fund_source, 'provider_code', fund_code))::text AS funding
    FROM paired
    WHERE unfunded AND fund_code IS NOT NULL AND amount = our_amount)
UPDATE instruction i SET funding = r.funding FROM r
WHERE i.merchant_id = :merchant AND i.no = ANY (ARRAY(SELECT no FROM r)) AND i.no = r.no
    AND i.state = 'succeeded' AND i.funding IS NULL
