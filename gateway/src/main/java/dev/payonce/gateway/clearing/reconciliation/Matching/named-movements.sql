-- The movements of a provider that has a view of its own, as a peer bank has. That view is a union. When it is read by
-- itself, only the movements that the bill names leave their shard.
(WITH named AS MATERIALIZED (SELECT DISTINCT no FROM bill_row),
moved AS MATERIALIZED (SELECT m.* FROM named JOIN <view> m USING (no) WHERE m.merchant_id = :merchant)
SELECT moved.* FROM moved)
