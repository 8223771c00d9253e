-- A provider that has no fund statement shows the day's funds in its trade bill. The provider states that, and the
-- import records it.
ALTER TABLE bill ADD COLUMN serves_as_funds boolean NOT NULL DEFAULT false;

-- The bills that show what a day added to the account. Bills are append-only, so the older ones go by their provider.
CREATE VIEW fund_bill AS
SELECT merchant_id, id, provider, payee, date, payments_total, refunds_total, fees, currency, imported_at
FROM bill WHERE kind = 'funds' OR serves_as_funds OR provider IN ('unionpay', 'wallet');

CREATE OR REPLACE VIEW fund_credit AS
SELECT merchant_id, provider, payee, date, max(id) AS bill_id, sum(payments_total)::bigint AS payments_total,
    sum(refunds_total)::bigint AS refunds_total, sum(fees)::bigint AS fees,
    sum(payments_total - refunds_total - fees)::bigint AS credited, currency, max(imported_at) AS imported_at
FROM fund_bill GROUP BY merchant_id, provider, payee, date, currency;
