-- Records that the bill confirms these movements, at the amount that we booked. Only what is confirmed is settled.
INSERT INTO confirmation (merchant_id, bill_id, bill_date, provider, payee, currency,
    instruction_no, reference, kind, amount, provider_fee, moved_at, trace, store, coupon)
SELECT :merchant, :bill, :date, :provider, :payee, :currency,
    no AS instruction_no, reference, role AS kind, our_amount AS amount, fee AS provider_fee, moved_at, trace, store,
    least(abs(coupon), our_amount) AS coupon
FROM (<rows>) confirming
