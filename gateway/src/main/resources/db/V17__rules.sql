-- A merchant's business number is apart from its name. One that has no number keeps a name that no other such one has.
ALTER TABLE merchant
    DROP CONSTRAINT merchant_name_key,
    ADD merchant_no text COLLATE "C" UNIQUE,
    ADD first_name  text, -- its name when it got its number, which a repeated create is compared with
    ADD CHECK ((merchant_no IS NULL) = (first_name IS NULL));
CREATE UNIQUE INDEX merchant_without_number ON merchant (name) WHERE merchant_no IS NULL;
CREATE INDEX merchant_by_name ON merchant (name);

ALTER TABLE api_key
    ADD issued_until timestamptz,     -- the expiry that it was issued with; a rotation moves only expires_at
    ADD replaces     text COLLATE "C"; -- the key that it was rotated from; empty if none, and null if that is not known
UPDATE api_key k SET issued_until = (c.to_value::jsonb ->> 'expires_at')::timestamptz
FROM rule_change c WHERE c.rule = 'key/' || k.id AND c.from_value = 'null';

-- Sealing needs the master key, so the first process that has it moves url to sealed_url, and clears the flag.
ALTER TABLE installation ADD clear_webhook_urls boolean NOT NULL DEFAULT true;
ALTER TABLE installation ALTER clear_webhook_urls SET DEFAULT false;
ALTER TABLE webhook_endpoint
    DROP CONSTRAINT webhook_endpoint_merchant_id_url_key,
    ALTER url DROP NOT NULL,
    ADD sealed_url    text,
    ADD older_secrets text, -- sealed JSON: those before old_secret that still sign, each with its expiry
    ADD CHECK ((url IS NULL) <> (sealed_url IS NULL));

CREATE TABLE webhook_rotation (
    merchant_id     bigint NOT NULL,
    endpoint_id     text COLLATE "C" NOT NULL,
    rotation_no     text COLLATE "C" NOT NULL,
    overlap_seconds bigint NOT NULL,
    PRIMARY KEY (merchant_id, endpoint_id, rotation_no)
);

-- If the previous value was temporary, a revert brings these back with it.
ALTER TABLE rule_state
    ADD previous_lasting   text, -- sealed; null beside an expiry if it was replaced before this column was added
    ADD previous_revert_at timestamptz;
UPDATE rule_state r SET previous_lasting = r.lasting, previous_revert_at = p.revert_at
FROM (SELECT id, lag(revert_at) OVER (PARTITION BY merchant_id, rule ORDER BY id) AS revert_at FROM rule_change) p
WHERE p.id = r.version AND p.revert_at IS NOT NULL;

-- Entries up to this one were written under schema V15.
ALTER TABLE rule_change_head ADD last_of_v15 bigint NOT NULL DEFAULT 0;
UPDATE rule_change_head SET last_of_v15 = id;
