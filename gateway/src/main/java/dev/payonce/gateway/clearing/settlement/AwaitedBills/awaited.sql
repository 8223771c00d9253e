-- The providers whose bill of :date, of the kind that is asked for, is not in yet for an enabled channel's account.
SELECT DISTINCT h.merchant_id, provider
FROM home h
JOIN (
    SELECT merchant_id, provider, payee, created_at FROM channel JOIN merchant ON merchant.id = merchant_id
    WHERE merchant_id = ANY (:merchants) AND enabled) c ON c.merchant_id = h.merchant_id
WHERE h.merchant_id = ANY (:merchants)
    -- An account is awaited from its first bill. One that has never had a bill is awaited from the merchant's first day.
    AND :date >= coalesce(
        (SELECT min(date) FROM bill WHERE (merchant_id, provider, payee, kind) = (h.merchant_id, c.provider, c.payee, 'trades')),
        CAST(c.created_at AT TIME ZONE 'Asia/Shanghai' AS date))
    -- NOT EXISTS would become a join, and sum every merchant's fund statements first.
    AND (SELECT count(*) FROM <bills>
        WHERE (merchant_id, provider, payee, date) = (h.merchant_id, c.provider, c.payee, :date) AND <of_that_kind>) = 0
ORDER BY provider
