-- Whether a lot can go into this settlement: it waits, its day is covered, and its payment is not, or no longer, disputed.
merchant_id = :merchant AND settlement_id IS NULL AND items > 0
AND arrangement = :arrangement AND currency = :currency AND bill_date <= :date
AND (set_aside_for IS NULL OR set_aside_for NOT IN (SELECT reference FROM disputed_payment WHERE merchant_id = :merchant))
