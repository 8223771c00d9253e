-- Each account's debits and credits before :to, and a total for each currency.
SELECT currency, account, sum(debited) AS debits, sum(credited) AS credits
-- Each pair of accounts is summed first, so that only a few rows are split into their two sides.
FROM (SELECT currency, debit, credit, sum(amount) AS amount FROM <sums_before_to> GROUP BY currency, debit, credit) pairs, <sides>
GROUP BY currency, ROLLUP (account)
ORDER BY currency, account COLLATE "C"
