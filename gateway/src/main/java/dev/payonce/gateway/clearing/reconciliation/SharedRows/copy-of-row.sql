-- Gives the row's key, if this discrepancy may be one of the copies that release 0.1.0 gave to each merchant on an account.
-- That release stored no bill_date.
SELECT <row_key> AS key
FROM discrepancy
WHERE merchant_id = :merchant AND id = :id AND bill_date IS NULL AND reference IS NULL
    AND kind IN ('theirs_only', 'adjustment') AND provider <> ALL (:peerBanks)
