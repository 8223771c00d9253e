-- The end of steps 3 and 4. Records the row in `netted`, if there is one, as the settlement `made`, and lists its entries.
made AS (
    INSERT INTO settlement (merchant_id, id, date, arrangement, provider, payee, currency, created_at,
        items, gross, refunds, fees, provider_fees, corrections, carried_in, status, settled_at)
    SELECT :merchant, :id, :date, :arrangement, :provider, :payee, :currency, :now,
        items, gross, refunds, fees, provider_fees, corrections, carried_in, status, settled_at
    FROM netted
    RETURNING *),
-- The daily report's stored sums say what is unsettled, so they are now out of date.
forgotten AS (DELETE FROM takings WHERE merchant_id = :merchant AND bill_date = ANY (ARRAY(SELECT bill_date FROM taken))),
entry AS (
    SELECT merchant_id, 'settlement/' || id AS subject, posting.kind, provider, payee, posting.amount, currency,
        created_at AS posted_at
    FROM made,
    LATERAL (VALUES
        ('merchant_fee', fees),
        -- A provider takes only its own fee from what it pays directly. The rest of the merchant's fee is to be invoiced.
        ('fee_to_invoice', fees - provider_fees),
        ('paid_directly', net + fees - provider_fees)
    ) posting (kind, amount)
    -- Any other net is booked by its payout or its remittance.
    WHERE arrangement = 'direct' OR posting.kind = 'merchant_fee')
