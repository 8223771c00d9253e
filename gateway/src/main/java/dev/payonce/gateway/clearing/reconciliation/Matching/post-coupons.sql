-- Books the coupons of the rows that confirm.sql confirms.
WITH confirmed AS (
    SELECT no AS instruction_no, role AS kind, :provider AS provider, :payee AS payee, our_amount AS amount,
        least(abs(coupon), our_amount) AS coupon
    FROM (<rows>) confirming
    WHERE confirming.coupon <> 0),
entry AS (<coupon_entries>)
<post_entries>
