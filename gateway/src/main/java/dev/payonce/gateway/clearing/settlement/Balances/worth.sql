-- What a charge `c` is worth to the merchant: in its price's currency, and after the merchant's coupon.
coalesce(
    -- Once it is priced, its bill has said.
    (SELECT amount FROM settlement_item WHERE merchant_id = :merchant AND source = c.no),
    -- A converted sale.
    (SELECT x.amount - pro_rata(merchant_coupon(c.funding, c.amount), x.amount, c.amount) FROM conversion x
        WHERE x.merchant_id = :merchant AND x.instruction_no = c.no),
    c.amount - merchant_coupon(c.funding, c.amount))
