-- check: Nobody has approved their own movement of money, and none was approved after it had expired
SELECT merchant_id, id FROM approval
WHERE state IN ('approved', 'done', 'refused') AND (decided_by = requested_by OR decided_at >= expires_at);
