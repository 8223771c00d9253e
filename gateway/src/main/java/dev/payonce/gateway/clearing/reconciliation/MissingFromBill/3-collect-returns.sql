-- Step 3. Collects every return and its stray charge. Their numbers keep the time of a charge that may be old, so they
-- cannot be read from a starting point. They are rare.
INSERT INTO unconfirmed (no, reference, state, refund, amount, since, day)
SELECT no, reference, state, kind IN ('refund', 'return', 'transfer') AS refund, amount, since, <business_day> AS day
FROM <movements> i
WHERE merchant_id = :merchant AND provider = :provider AND payee = :payee
    AND state IN ('succeeded', 'stray')
    AND no = ANY (ARRAY(SELECT unnest(ARRAY[no, charge_no]) FROM instruction r WHERE merchant_id = :merchant AND <is_return>))
    AND NOT EXISTS (SELECT FROM confirmation c WHERE c.merchant_id = :merchant AND c.instruction_no = i.no OFFSET 0)
