-- Step 3. Settles one account that the provider pays directly. No money moves here: this records that the provider has
-- paid, for the days that its fund statements have credited.
WITH ready AS MATERIALIZED (
    SELECT lot, bill_date FROM settlement_lot WHERE <is_ready> AND provider = :provider AND payee = :payee),
-- All lots from the first ready day on, settled or not, since a fund statement shows them all.
since AS MATERIALIZED (
    SELECT lot, bill_date, billed FROM settlement_lot
    WHERE merchant_id = :merchant AND provider = :provider AND payee = :payee
        AND bill_date BETWEEN (SELECT min(bill_date) FROM ready) AND :date),
-- What each day's payments are worth. Payments that a bill got wrong are no guide to that, and are taken off.
sold AS MATERIALIZED (
    SELECT bill_date, sum(billed) AS gross
    FROM (
        SELECT bill_date, billed FROM since
        UNION ALL
        SELECT (SELECT bill_date FROM settlement_lot WHERE merchant_id = :merchant AND lot = wrong.lot LIMIT 1) AS bill_date,
            -billed AS billed
        FROM (SELECT DISTINCT number FROM discrepancy WHERE merchant_id = :merchant) d,
        LATERAL (
            SELECT lot, coalesce(charged, amount) AS billed FROM settlement_item
            WHERE merchant_id = :merchant AND source = d.number AND kind = 'payment' OFFSET 0) wrong
        WHERE (wrong.lot IN (SELECT lot FROM since)) IS TRUE) part
    GROUP BY bill_date),
-- A day is credited once the fund statements from that day on have shown the worth of those same days' payments.
-- Usually its own statement does, but a payment at the cut-off can be in the next.
credited AS MATERIALIZED (
    SELECT bill_date, imported_at
    FROM (SELECT DISTINCT bill_date FROM ready) day,
    LATERAL (
        SELECT imported_at
        FROM (
            SELECT date, imported_at, min(date) OVER () AS first, sum(payments_total) OVER (ORDER BY date) AS shown
            FROM fund_credit
            WHERE merchant_id = :merchant AND provider = :provider AND payee = :payee AND currency = :currency
                AND date BETWEEN day.bill_date AND :date) funds
        WHERE first = day.bill_date
            AND shown >= (SELECT coalesce(sum(gross), 0) FROM sold WHERE sold.bill_date BETWEEN day.bill_date AND funds.date)
        ORDER BY date LIMIT 1) enough),
taken AS (
    UPDATE settlement_lot SET settlement_id = :id, paid_by = :id
    WHERE merchant_id = :merchant AND arrangement = :arrangement AND currency = :currency
        AND lot = ANY (ARRAY(SELECT lot FROM ready WHERE bill_date = ANY (ARRAY(SELECT bill_date FROM credited))))
    RETURNING bill_date, items, gross, refunds, fees, provider_fees, corrections),
netted AS (
    SELECT total.*, 0 AS carried_in, 'settled' AS status, (SELECT max(imported_at) FROM credited) AS settled_at
    FROM (<total>) total
    WHERE items > 0),
<record>,
posted AS (<post_entries>)
SELECT made.* FROM made
