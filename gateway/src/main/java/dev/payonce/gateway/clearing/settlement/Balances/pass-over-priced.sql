-- Notes the first number of a series that may yet be priced, so that held.sql need not read the earlier ones. It is no
-- later than :recent, since a newer number may not be committed yet.
INSERT INTO unpriced_start (merchant_id, series, first_no)
SELECT merchant_id, :series, least(:recent, (
    SELECT min(no) FROM instruction i
    WHERE merchant_id = :merchant AND <maybe_unpriced>
        AND state IN ('open', 'closing', 'succeeded') AND provider <> ALL (:in_house)
        AND NOT EXISTS (SELECT FROM settlement_item WHERE merchant_id = :merchant AND source = i.no OFFSET 0))) AS first_no
FROM home
WHERE merchant_id = :merchant
ON CONFLICT (merchant_id, series) DO UPDATE SET first_no = excluded.first_no
