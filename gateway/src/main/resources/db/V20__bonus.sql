-- A bonus is kept apart from paid_in and paid_out, so no rule that lets the holder's own money out can reach it.
ALTER TABLE account ADD COLUMN bonus bigint NOT NULL DEFAULT 0;
ALTER TABLE account ADD CONSTRAINT guard_account_bonus CHECK (bonus >= 0);

-- bonus_change is the part of the line's amount that was bonus. bonus is the account's, after the line.
ALTER TABLE account_line ADD COLUMN bonus_change bigint NOT NULL DEFAULT 0, ADD COLUMN bonus bigint NOT NULL DEFAULT 0;

ALTER TABLE account_adjustment ADD COLUMN bonus bigint NOT NULL DEFAULT 0;
