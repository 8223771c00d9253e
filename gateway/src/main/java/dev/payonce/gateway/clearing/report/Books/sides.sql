-- Splits an entry into two rows: one for the account that it debits, and one for the account that it credits.
LATERAL (VALUES (debit, credit, amount, 0), (credit, debit, 0, amount)) side (account, other_account, debited, credited)
