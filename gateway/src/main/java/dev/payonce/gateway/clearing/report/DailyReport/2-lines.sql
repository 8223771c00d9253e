-- Step 2. A line for each store and provider, and a total for each currency.
WITH line AS (
    SELECT currency, store, provider, sum(payments) AS payments, sum(gross) AS gross, sum(refunds) AS refunds,
        sum(fees) AS fees, sum(corrections) AS corrections, sum(net) AS net, sum(unsettled) AS unsettled,
        sum(stored_value) AS stored_value, sum(top_ups) AS top_ups
    FROM takings
    WHERE merchant_id = :merchant AND bill_date = :date
    GROUP BY currency, ROLLUP ((store, provider)))
SELECT line.*, place.name
FROM line
LEFT JOIN place ON place.merchant_id = :merchant AND place.store_no = line.store AND place.terminal_no = ''
ORDER BY currency, store, provider
