-- What decides the limit on a refund, for a batch of charges of any merchants.
SELECT no, <arrangement> = 'collected' AS collected, <worth> AS worth,
    -- A payout's number sorts by time, as a charge's does. A payout with no draw is the merchant's own.
    EXISTS (
        SELECT FROM payout p
        WHERE p.merchant_id = c.merchant_id AND draw IS NULL AND instruction_no > '<payouts>' || substr(c.no, 2, 15)
    ) AS paid_out_since
FROM :rows JOIN instruction c USING (merchant_id, no)
