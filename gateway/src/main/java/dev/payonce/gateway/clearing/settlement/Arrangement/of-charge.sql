-- The arrangement of a charge `c`, which has the columns provider and recorded_at: that of the terms which were in force
-- when it was recorded. Terms are only added to, so the answer never changes.
-- The merchant had the money behind an in-house payment when the account was topped up, so that is never paid out.
CASE WHEN c.provider <> ALL (:in_house) THEN coalesce(
    -- Most merchants have no terms. EXISTS finds that out once, and saves a search for each charge.
    CASE WHEN EXISTS (SELECT FROM settlement_terms t WHERE t.merchant_id = :merchant) THEN (
        SELECT arrangement FROM settlement_terms t
        WHERE t.merchant_id = :merchant AND set_at <= c.recorded_at
        ORDER BY t.id DESC LIMIT 1) END,
    'direct')
ELSE 'direct' END
