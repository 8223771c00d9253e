-- Posts one ledger entry for each row of `entry`, a WITH query that the enclosing statement defines. Its columns are
-- merchant_id, subject, kind, provider, payee, amount, currency and posted_at.
-- A negative amount is posted with debit and credit swapped, and zero is not posted.
INSERT INTO ledger_entry (merchant_id, subject, kind, debit, credit, amount, currency, posted_at)
SELECT merchant_id, subject, kind,
    CASE WHEN amount > 0 THEN debit_account ELSE credit_account END AS debit,
    CASE WHEN amount > 0 THEN credit_account ELSE debit_account END AS credit,
    abs(amount) AS amount, currency, posted_at
FROM entry
-- The two accounts of each kind, from Entry.Kind.
JOIN (VALUES <kinds>) rule (kind, debit, credit) USING (kind),
-- The ledger has one provider account for each account at a provider.
LATERAL (
    SELECT CASE WHEN debit = 'provider' THEN concat_ws(':', debit, provider, payee) ELSE debit END AS debit_account,
        CASE WHEN credit = 'provider' THEN concat_ws(':', credit, provider, payee) ELSE credit END AS credit_account) account
WHERE amount <> 0
