-- What the instruction `i` is to the books. A stray charge is money that came when it was no longer wanted.
CASE WHEN i.state = 'stray' THEN 'stray'
    WHEN i.kind = 'charge' THEN 'payment'
    WHEN i.kind = 'incoming' THEN 'transfer'
    ELSE i.kind END
