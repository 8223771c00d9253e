-- Opens a discrepancy for each row that was found, and puts its difference in suspense. The provider's account in the
-- ledger then agrees with the bill, while the difference waits to be explained.
WITH opened AS (
    INSERT INTO discrepancy (merchant_id, provider, payee, currency, bill_id, bill_kind, bill_date, opened_at,
        kind, line, row_kind, number, reference, provider_ref, trace, our_state, our_amount, their_amount, moved_at,
        difference, held_fee, in_transit, detail, held_coupon)
    SELECT :merchant, :provider, :payee, :currency, :bill, :billKind, :date, :now,
        kind, line, row_kind, number, reference, provider_ref, trace, our_state, our_amount, their_amount, moved_at,
        difference, held_fee, in_transit, detail, held_coupon
    FROM (<found>) found
    RETURNING merchant_id, id, provider, payee, difference, currency, opened_at),
entry AS (
    SELECT merchant_id, 'discrepancy/' || id AS subject, 'difference' AS kind, provider, payee,
        difference AS amount, currency, opened_at AS posted_at
    FROM opened),
posted AS (<post_entries>)
SELECT count(*) FROM opened
