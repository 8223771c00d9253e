-- The coupon that a bill would have printed for the movement :no. A charge has the whole coupon. A refund's share is
-- rounded on the total refunded so far, so that a full refund gives back the whole coupon.
SELECT CASE WHEN own.no = charge.no THEN whole
    ELSE least(own.amount, greatest(0, pro_rata(whole, refunded + own.amount, charge.amount) - given_back)) END AS coupon
FROM instruction own
JOIN instruction charge ON charge.merchant_id = own.merchant_id AND charge.no = coalesce(own.charge_no, own.no)
LEFT JOIN confirmation billed ON billed.merchant_id = charge.merchant_id AND billed.instruction_no = charge.no,
-- The charge's own bill knows its coupon best. Without one, the provider's answer to the charge tells.
LATERAL (SELECT coalesce(billed.coupon, merchant_coupon(charge.funding, charge.amount)) AS whole) coupon,
LATERAL (
    SELECT coalesce(sum(c.amount), 0)::bigint AS refunded, coalesce(sum(c.coupon), 0)::bigint AS given_back
    FROM instruction other JOIN confirmation c ON c.merchant_id = other.merchant_id AND c.instruction_no = other.no
    WHERE other.merchant_id = :merchant AND other.reference = own.reference AND other.charge_no = charge.no) earlier
WHERE own.merchant_id = :merchant AND own.no = :no
