-- A store, or one of its terminals. terminal_no is empty for the store itself.
CREATE TABLE place (
    merchant_id bigint NOT NULL REFERENCES merchant,
    store_no    text COLLATE "C" NOT NULL,
    terminal_no text COLLATE "C" NOT NULL,
    kind        text NOT NULL,
    name        text NOT NULL,
    first_name  text NOT NULL, -- what a repeated create is compared with
    enabled     boolean NOT NULL,
    code        text COLLATE "C", -- the secret part of the printed code; a till has none
    created_at  timestamptz NOT NULL,
    PRIMARY KEY (merchant_id, store_no, terminal_no)
);
CREATE UNIQUE INDEX place_terminal ON place (merchant_id, terminal_no) WHERE terminal_no <> '';

-- A store's paid payments, numbered from 1 without gaps in the order of their commits.
CREATE TABLE store_feed (
    merchant_id bigint NOT NULL,
    store_no    text COLLATE "C" NOT NULL,
    position    bigint NOT NULL,
    order_no    text COLLATE "C" NOT NULL,
    PRIMARY KEY (merchant_id, store_no, position)
);

CREATE TABLE store_feed_end (
    merchant_id bigint NOT NULL,
    store_no    text COLLATE "C" NOT NULL,
    position    bigint NOT NULL,
    PRIMARY KEY (merchant_id, store_no)
) WITH (fillfactor = 50);
