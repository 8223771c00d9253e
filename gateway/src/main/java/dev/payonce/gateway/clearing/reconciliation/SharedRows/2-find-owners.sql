-- Step 2. A row belongs to the merchant whose instruction it names, by number or by trace number. Trace numbers are
-- used again, so the latest movement wins.
CREATE TEMP TABLE owned AS
SELECT DISTINCT ON (place) place, merchant_id AS owner
FROM (
    SELECT u.place, i.merchant_id, i.recorded_at AS at
    FROM unnumbered u JOIN instruction i ON i.no = u.named
    WHERE i.merchant_id = ANY (:merchants) AND i.provider = :provider AND i.payee = :payee
        AND i.no = ANY (ARRAY(SELECT named FROM unnumbered))
    UNION ALL
    SELECT u.place, c.merchant_id, c.moved_at AS at
    FROM unnumbered u JOIN confirmation c ON c.trace = u.trace
    WHERE u.kind = 'adjustment' AND c.merchant_id = ANY (:merchants) AND c.provider = :provider AND c.payee = :payee
        AND c.trace = ANY (ARRAY(SELECT trace FROM unnumbered WHERE kind = 'adjustment'))) named
ORDER BY place, at DESC, merchant_id
