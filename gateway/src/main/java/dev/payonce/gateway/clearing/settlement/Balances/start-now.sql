-- A merchant that is collected for the first time has no earlier collected charge, so held.sql can start at :recent.
INSERT INTO unpriced_start (merchant_id, series, first_no)
SELECT merchant_id, :series, :recent AS first_no FROM home WHERE merchant_id = :merchant
ON CONFLICT (merchant_id, series) DO UPDATE SET first_no = excluded.first_no
