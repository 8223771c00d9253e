-- Step 1. Sums the day's items by store and provider, unless the sums are stored already. Pricing and netting delete them
-- when the day changes.
INSERT INTO takings (merchant_id, bill_date, currency, store, provider,
    payments, gross, refunds, fees, corrections, net, unsettled, stored_value, top_ups)
SELECT merchant_id, bill_date, currency, store, provider,
    payments, gross, refunds, fees, corrections, net, unsettled, stored_value, top_ups
FROM day_takings
WHERE merchant_id = :merchant AND bill_date = :date
    AND NOT EXISTS (SELECT 1 FROM takings WHERE merchant_id = :merchant AND bill_date = :date)
