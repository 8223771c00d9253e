-- Step 1. A table for the account's movements that no bill has confirmed. `day` is the first business day whose bill
-- could show the movement, by the provider's cut-off.
DROP TABLE IF EXISTS pg_temp.unconfirmed;
CREATE TEMP TABLE unconfirmed (
    no text COLLATE "C", reference text COLLATE "C", state text, refund boolean, amount bigint, since timestamptz, day date)
