-- Step 2. Collects one series of numbers, from the first that the last check left undecided. Open instructions are
-- collected too: they may still succeed, so the next check must not start after them.
INSERT INTO unconfirmed (no, reference, state, refund, amount, since, day)
SELECT no, reference, state, kind IN ('refund', 'return', 'transfer') AS refund, amount, since, <business_day> AS day
FROM <movements> i
WHERE merchant_id = :merchant AND provider = :provider AND payee = :payee
    AND state IN ('open', 'closing', 'succeeded') AND no >= :first AND no < :end
    AND NOT EXISTS (
        SELECT FROM confirmation c
        WHERE c.merchant_id = :merchant AND c.instruction_no = i.no AND c.instruction_no >= :first AND c.instruction_no < :end)
