-- The amount, the route and the state are its instruction's, whose reference is 'payout#' || payout_no.
CREATE TABLE payout (
    merchant_id    bigint NOT NULL,
    payout_no      text COLLATE "C" NOT NULL,
    version        integer NOT NULL DEFAULT 1, -- guards every change to the payout and to its instruction
    instruction_no text COLLATE "C" NOT NULL,
    -- Counts the payouts from the merchant's balance, so two that read the same balance cannot both be recorded.
    -- Null for a payout from the merchant's own provider account.
    draw           bigint,
    recipient      text NOT NULL, -- sealed
    remark         text NOT NULL,
    succeeded_at   timestamptz,
    PRIMARY KEY (merchant_id, payout_no),
    UNIQUE (merchant_id, instruction_no),
    UNIQUE (merchant_id, draw)
);
