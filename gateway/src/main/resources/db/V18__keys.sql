-- The master keys that have been replaced. No row can open a sealed value.
CREATE TABLE retired_key (
    id          bigint PRIMARY KEY, -- counts from 1
    proof       text NOT NULL UNIQUE,
    retired_at  timestamptz NOT NULL,
    hashing_key text NOT NULL -- sealed; the first one goes on making the fingerprints that are stored
);

-- What a link's pay codes hold in place of the account's serial. It is given with the first of them.
CREATE SEQUENCE wallet_link_serial;
ALTER TABLE wallet_link ADD serial bigint;
CREATE UNIQUE INDEX wallet_link_by_serial ON wallet_link (merchant_id, serial) WHERE serial IS NOT NULL;

-- The public keys that have been replaced, by which a repeat of a rotation is known.
ALTER TABLE offline_issuer ADD retired_keys text[] NOT NULL DEFAULT '{}', ADD rotated_at timestamptz;

-- Terms are append-only, but a new master key must seal their recipients again. Citus cannot turn a shard's trigger off
-- inside a transaction, so the rotation says what it is doing instead.
CREATE OR REPLACE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'UPDATE' AND TG_TABLE_NAME LIKE 'settlement_terms%' AND current_setting('payonce.resealing', true) = 'on' THEN
        RETURN NULL;
    END IF;
    RAISE EXCEPTION '% is append-only', TG_TABLE_NAME;
END
$$;
