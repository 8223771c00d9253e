-- The sums over the lots in `taken`.
SELECT coalesce(sum(items), 0) AS items, coalesce(sum(gross), 0) AS gross, coalesce(sum(refunds), 0) AS refunds,
    coalesce(sum(fees), 0) AS fees, coalesce(sum(provider_fees), 0) AS provider_fees,
    coalesce(sum(corrections), 0) AS corrections
FROM taken
