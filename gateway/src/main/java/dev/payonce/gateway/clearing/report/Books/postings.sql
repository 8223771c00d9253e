-- An account's entries from :from until :to, each with its position and the running balance. The page starts after the
-- position :after.
WITH opening AS MATERIALIZED (
    SELECT currency, sum(entries) AS entries, sum(debited - credited) AS balance
    FROM <sums_before_from>, <sides>
    WHERE account = :account
    GROUP BY currency),
skipped AS (SELECT coalesce(sum(entries), 0)::bigint AS entries FROM opening),
-- Only the hours in which the account has entries are read, and only until the page is full.
page AS (
    SELECT entry.*
    FROM (
        SELECT DISTINCT hour FROM <sums_before_to>
        WHERE :account IN (debit, credit) AND hour > CAST(:from AS timestamptz) - interval '1 hour'
        ORDER BY hour) hours,
    LATERAL (
        SELECT posted_at, subject, kind, other_account, currency, debited, credited
        FROM ledger_entry, <sides>
        WHERE merchant_id = :merchant AND account = :account
            AND posted_at >= greatest(hour, :from) AND posted_at < least(hour + interval '1 hour', :to)
        ORDER BY posted_at, subject, kind LIMIT :limit + greatest(:after - (SELECT entries FROM skipped), 0)) entry
    ORDER BY hour, posted_at, subject, kind LIMIT :limit + greatest(:after - (SELECT entries FROM skipped), 0))
SELECT posting.*, (SELECT reference FROM instruction WHERE merchant_id = :merchant AND no = subject) AS reference
FROM (
    SELECT page.*, (SELECT entries FROM skipped) + row_number() OVER (ORDER BY posted_at, subject, kind) AS position,
        coalesce(opening.balance, 0)
            + sum(debited - credited) OVER (PARTITION BY currency ORDER BY posted_at, subject, kind) AS balance
    FROM page LEFT JOIN opening USING (currency)) posting
WHERE position > :after
ORDER BY position
