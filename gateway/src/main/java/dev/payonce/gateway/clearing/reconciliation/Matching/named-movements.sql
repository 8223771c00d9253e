-- The movements of a provider that has a view of its own, as a peer bank has. That view is a union. When it is read by
-- itself, only the movements that the bill names leave their shard.
(WITH named AS MATERIALIZED (SELECT DISTINCT no FROM bill_row),
moved AS MATERIALIZED (SELECT * FROM <view> WHERE merchant_id = :merchant AND no = ANY (ARRAY(SELECT no FROM named)))
SELECT moved.* FROM moved)
