-- Step 1. Lists the settlements that may be due for the merchant.
SELECT arrangement, provider, payee, currency, date,
    EXISTS (SELECT 1 FROM disputed_payment WHERE merchant_id = :merchant) AS disputes,
    EXISTS (SELECT 1 FROM settlement_terms WHERE merchant_id = :merchant AND arrangement = 'collected') AS was_collected
FROM (
    -- One for each account that the provider pays directly, up to the day of its latest fund statement.
    SELECT 'direct' AS arrangement, provider, payee, currency, max(date) AS date
    FROM fund_credit
    WHERE merchant_id = :merchant AND date <= :date
    GROUP BY provider, payee, currency
    UNION ALL
    -- One for each arrangement and currency in which lots wait, or an earlier net is unpaid. Only yuan follow the
    -- merchant's cycle, whose last day is :collected. That is null while payouts are held back.
    SELECT arrangement, NULL AS provider, NULL AS payee, currency,
        CASE currency WHEN 'CNY' THEN CAST(:collected AS date) ELSE :date END AS date
    FROM (
        SELECT arrangement, currency FROM settlement_lot
        WHERE merchant_id = :merchant AND settlement_id IS NULL AND items > 0 AND arrangement <> 'direct'
        UNION
        SELECT arrangement, currency FROM settlement
        WHERE merchant_id = :merchant AND status IN ('carried', 'failed') AND carried_to IS NULL) owed
    WHERE CAST(:collected AS date) IS NOT NULL) due
-- Dates only go forward, so a repeat finds nothing to do, and what comes late waits for the next day.
WHERE NOT EXISTS (
    SELECT FROM settlement s
    WHERE s.merchant_id = :merchant AND (s.arrangement, s.currency) = (due.arrangement, due.currency)
        AND s.date >= due.date AND (s.provider, s.payee) IS NOT DISTINCT FROM (due.provider, due.payee) OFFSET 0)
ORDER BY arrangement = 'collected', provider, payee, currency
