-- Gives a row if we have booked something for which the bill of :date is the first chance. A day for which the provider
-- has no file is then not taken to be empty. The bills that could have shown a movement are counted as in step 4.
WITH trade_bill AS NOT MATERIALIZED (
    SELECT date, imported_at FROM bill
    WHERE merchant_id = :merchant AND provider = :provider AND payee = :payee AND kind = 'trades')
SELECT true AS expected
FROM unconfirmed u
JOIN home ON home.merchant_id = :merchant
WHERE u.state IN ('succeeded', 'stray')
    AND CASE WHEN day = :date OR (day < :date AND day IN (SELECT date FROM trade_bill)) THEN (
        SELECT count(DISTINCT b.date) FROM trade_bill b
        WHERE b.date >= u.day AND b.imported_at > (
            SELECT coalesce(max(posted_at), u.since)
            FROM (SELECT posted_at FROM ledger_entry WHERE merchant_id = :merchant AND subject = u.no OFFSET 0) own)) = 0 END
LIMIT 1
