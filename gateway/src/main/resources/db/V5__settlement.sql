-- A charge keeps the arrangement that was in force when it was recorded, so each change of terms is a new row.
CREATE TABLE settlement_terms (
    merchant_id bigint NOT NULL,
    id          bigserial,
    arrangement text NOT NULL,
    cycle       text NOT NULL,
    destination text, -- sealed; present if collected
    set_at      timestamptz NOT NULL,
    PRIMARY KEY (merchant_id, id)
);

CREATE TABLE price (
    merchant_id    bigint NOT NULL,
    provider       text NOT NULL,
    effective_from date NOT NULL,
    rate_bp        integer, -- null: the merchant bears exactly the provider's fee
    PRIMARY KEY (merchant_id, provider, effective_from)
);

CREATE TABLE calendar_day (
    date    date PRIMARY KEY,
    working boolean NOT NULL,
    name    text
);

CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON settlement_terms EXECUTE FUNCTION refuse_change();

-- All the arithmetic of fees. Everything is rounded half up to the minor unit, and nothing is negative.

CREATE FUNCTION pro_rata(amount bigint, part bigint, whole bigint) RETURNS bigint LANGUAGE sql IMMUTABLE
RETURN div(2 * amount::numeric * part + whole, 2 * whole);

CREATE FUNCTION fee_at(gross bigint, rate_bp integer) RETURNS bigint LANGUAGE sql IMMUTABLE
RETURN pro_rata(gross, rate_bp, 10000);

-- It is the running total that is rounded, so the parts of a full refund add up to the whole fee.
CREATE FUNCTION fee_returned(fee bigint, gross bigint, refunded_before bigint, refund bigint) RETURNS bigint
LANGUAGE sql IMMUTABLE
RETURN CASE gross WHEN 0 THEN 0 ELSE pro_rata(fee, refunded_before + refund, gross) - pro_rata(fee, refunded_before, gross) END;

CREATE INDEX confirmation_by_bill ON confirmation (merchant_id, bill_id) WHERE bill_id IS NOT NULL;

-- A bill gains confirmations only when one of its discrepancies is resolved, and is then priced again.
CREATE TABLE priced_bill (
    merchant_id bigint NOT NULL,
    bill_id     bigint NOT NULL,
    resolutions bigint NOT NULL,
    PRIMARY KEY (merchant_id, bill_id)
);

-- The items of one bill that were priced together, in one currency and under one arrangement, with their totals.
-- A settlement takes whole lots, so it neither reads nor writes their items.
CREATE TABLE settlement_lot (
    merchant_id   bigint NOT NULL,
    lot           bigint NOT NULL,
    currency      text NOT NULL,
    arrangement   text NOT NULL,
    bill_id       bigint NOT NULL,
    bill_date     date NOT NULL,
    provider      text NOT NULL,
    payee         text NOT NULL,
    set_aside_for text COLLATE "C", -- the order whose dispute took these items out of their first lot
    items         bigint NOT NULL,
    gross         bigint NOT NULL,
    billed        bigint NOT NULL, -- the gross in the bill's own currency
    refunds       bigint NOT NULL,
    fees          bigint NOT NULL,
    provider_fees bigint NOT NULL,
    corrections   bigint NOT NULL,
    settlement_id text COLLATE "C",
    paid_by       text COLLATE "C", -- that settlement, or the last one that its net was carried to
    PRIMARY KEY (merchant_id, lot, currency, arrangement)
);
CREATE INDEX settlement_lot_by_day ON settlement_lot (merchant_id, bill_date) WHERE bill_date IS NOT NULL;
CREATE INDEX settlement_lot_waiting ON settlement_lot (merchant_id) WHERE settlement_id IS NULL AND items > 0;
CREATE INDEX settlement_lot_by_settlement ON settlement_lot (merchant_id, settlement_id, lot) WHERE settlement_id IS NOT NULL;

-- What one confirmed movement is worth to the merchant. Only its lot ever changes, once, if its payment is disputed.
CREATE TABLE settlement_item (
    merchant_id  bigint NOT NULL,
    lot          bigint NOT NULL,
    amount       bigint NOT NULL, -- before fees and after the coupon; negative if it is taken from the merchant
    coupon       bigint NOT NULL, -- the merchant's own, at the provider; signed as the amount is
    fee          bigint NOT NULL, -- negative if given back
    provider_fee bigint NOT NULL,
    moved_at     timestamptz NOT NULL,
    rate_bp      integer,
    source       text COLLATE "C" NOT NULL, -- an instruction's number, or discrepancy/ID
    kind         text NOT NULL,             -- payment, refund or correction
    order_no     text COLLATE "C",
    refund_no    text COLLATE "C",
    store        text COLLATE "C",
    currency     text NOT NULL,
    arrangement  text NOT NULL,
    PRIMARY KEY (merchant_id, source)
);
CREATE INDEX settlement_item_by_lot ON settlement_item (merchant_id, lot, source) WHERE lot IS NOT NULL;

CREATE VIEW item_in_lot AS
SELECT i.*, l.bill_date, l.provider, l.settlement_id
FROM settlement_item i JOIN settlement_lot l USING (merchant_id, lot, currency, arrangement);

CREATE VIEW day_takings AS
SELECT l.merchant_id, bill_date, l.currency, store, provider, count(*) FILTER (WHERE kind = 'payment') AS payments,
    coalesce(sum(amount) FILTER (WHERE kind = 'payment'), 0) AS gross,
    coalesce(-sum(amount) FILTER (WHERE kind = 'refund'), 0) AS refunds, sum(fee) AS fees,
    coalesce(sum(amount) FILTER (WHERE kind = 'correction'), 0) AS corrections, sum(amount - fee) AS net,
    coalesce(sum(amount - fee) FILTER (WHERE settlement_id IS NULL), 0) AS unsettled,
    coalesce(sum(amount) FILTER (WHERE provider = 'wallet' AND kind <> 'correction'), 0) AS stored_value,
    coalesce(sum(amount) FILTER (WHERE top_up AND kind <> 'correction'), 0) AS top_ups
FROM settlement_lot l, LATERAL (
    SELECT i.*, (SELECT extras LIKE '%"top_up":{%' FROM payment p WHERE p.merchant_id = i.merchant_id AND p.order_no = i.order_no) AS top_up
    FROM settlement_item i
    WHERE (i.merchant_id, i.lot, i.currency, i.arrangement) = (l.merchant_id, l.lot, l.currency, l.arrangement) OFFSET 0) item
GROUP BY l.merchant_id, bill_date, l.currency, store, provider;

-- Whole days of that view, each kept from its first report until its items may have changed. The merchant's
-- settlement lock guards them.
CREATE TABLE takings AS TABLE day_takings WITH NO DATA;
CREATE INDEX takings_by_day ON takings (merchant_id, bill_date);

CREATE TABLE settlement (
    merchant_id   bigint NOT NULL,
    id            text COLLATE "C" NOT NULL, -- also the number of its payout
    date          date NOT NULL,             -- the last business day that it covers
    arrangement   text NOT NULL,
    provider      text,                      -- null, like payee, if collected
    payee         text,
    currency      text NOT NULL,
    items         bigint NOT NULL,
    gross         bigint NOT NULL,
    refunds       bigint NOT NULL,
    fees          bigint NOT NULL,
    provider_fees bigint NOT NULL,
    corrections   bigint NOT NULL,
    carried_in    bigint NOT NULL,
    net           bigint NOT NULL GENERATED ALWAYS AS (gross - refunds - fees + corrections + carried_in) STORED,
    status        text NOT NULL,
    payout_recorded boolean NOT NULL DEFAULT false,
    payout_refused  boolean NOT NULL DEFAULT false CHECK (NOT (payout_recorded AND payout_refused)),
    announced     text,                      -- the last status that has an event
    carried_to    text COLLATE "C",
    created_at    timestamptz NOT NULL,
    settled_at    timestamptz,
    PRIMARY KEY (merchant_id, id)
);
CREATE UNIQUE INDEX settlement_of_day ON settlement (merchant_id, arrangement, currency, date, provider, payee)
    NULLS NOT DISTINCT WHERE date IS NOT NULL;
CREATE INDEX settlement_by_time ON settlement (created_at) WHERE created_at IS NOT NULL;
CREATE INDEX settlement_carried ON settlement (merchant_id, carried_to) WHERE carried_to IS NOT NULL;

-- Every merchant always has a daily job. Its first day ends tonight.
CREATE FUNCTION schedule_settlement() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO due_work (merchant_id, subject, lane, due_at) VALUES (NEW.id, 'settlement/daily', 'settlement',
        ((now() AT TIME ZONE 'Asia/Shanghai')::date + 1 + time '10:00') AT TIME ZONE 'Asia/Shanghai');
    RETURN NULL;
END
$$;
CREATE TRIGGER schedule_settlement AFTER INSERT ON merchant FOR EACH ROW EXECUTE FUNCTION schedule_settlement();
INSERT INTO due_work (merchant_id, subject, lane, due_at) SELECT id, 'settlement/daily', 'settlement', now() FROM merchant;
