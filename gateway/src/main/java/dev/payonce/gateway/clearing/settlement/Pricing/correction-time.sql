-- The time that decides the arrangement of the discrepancy `d`. A correction follows its payment.
coalesce(
    -- The charge that it names, or the charge of the refund that it names.
    (SELECT charge.recorded_at FROM instruction named
        JOIN instruction charge ON charge.merchant_id = :merchant AND charge.no = coalesce(named.charge_no, named.no)
        WHERE named.merchant_id = :merchant AND named.no = d.number),
    -- The charge that paid its order.
    (SELECT min(recorded_at) FROM instruction
        WHERE merchant_id = :merchant AND reference = d.reference AND kind = 'charge' AND state = 'succeeded'),
    -- It concerns no payment of ours, so it goes by the time of its row.
    d.moved_at)
