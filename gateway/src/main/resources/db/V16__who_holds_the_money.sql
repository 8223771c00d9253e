-- How far the operator lets a merchant's refunds go beyond its balance.
CREATE TABLE refund_advance (
    merchant_id bigint NOT NULL,
    currency    text NOT NULL,
    amount      bigint NOT NULL CHECK (amount >= 0),
    highest     bigint NOT NULL, -- the most that it has ever been
    PRIMARY KEY (merchant_id, currency)
);

-- All that was ever taken from a balance. Each taker adds its amount, and sets the ceiling to the total that it read
-- plus what was available then. So takers do not conflict while there is enough, and no payment touches the row.
CREATE TABLE balance_draw (
    merchant_id bigint NOT NULL,
    balance     text NOT NULL, -- a currency, or PROVIDER/ACCOUNT for direct money in an account that others' money is in
    drawn       bigint NOT NULL,
    ceiling     bigint NOT NULL,
    PRIMARY KEY (merchant_id, balance),
    CONSTRAINT guard_balance CHECK (drawn <= ceiling)
);

-- Below first_no, each collected charge or refund of the series is priced, or has failed.
CREATE TABLE unpriced_start (
    merchant_id bigint NOT NULL,
    series      text NOT NULL,
    first_no    text COLLATE "C" NOT NULL,
    PRIMARY KEY (merchant_id, series)
);

-- The accounts behind a merchant's channels that stay the operator's while the merchant is direct.
CREATE TABLE operator_account (
    merchant_id bigint NOT NULL,
    provider    text NOT NULL,
    payee       text NOT NULL,
    since       timestamptz NOT NULL,
    PRIMARY KEY (merchant_id, provider, payee)
);

-- The part of a charge that the merchant's own coupons covered, by the provider's messages.
CREATE FUNCTION merchant_coupon(funding text, amount bigint) RETURNS bigint LANGUAGE sql IMMUTABLE
RETURN CASE WHEN funding LIKE '%merchant_coupon%' THEN least(amount, (
    SELECT coalesce(sum((part ->> 'amount')::bigint), 0) FROM jsonb_array_elements(funding::jsonb) part
    WHERE part ->> 'source' = 'merchant_coupon'))::bigint ELSE 0 END;

-- A shared account's row that is no merchant's is a discrepancy of merchant 0, which has no bills of its own. These name
-- the provider's file. They are null for a message, and for what release 0.1.0 found.
ALTER TABLE discrepancy ADD bill_kind text, ADD bill_date date;
ALTER TABLE resolution ADD assigned_to bigint;

-- A converted sale that was charged while collected is now stored as 'collected', in its own currency. Release 0.1.0
-- stored it as 'remitted', together with direct ones. This is how much of such a settlement's net was collected.
ALTER TABLE settlement ADD collected_net bigint;

-- The operator's are the accounts that took collected charges. So are those behind the channels that a merchant had
-- when its collected terms ended, unless they had taken its direct sales before.
INSERT INTO operator_account
SELECT i.merchant_id, i.provider, i.payee, now() FROM instruction i
WHERE i.merchant_id IN (SELECT merchant_id FROM settlement_terms WHERE arrangement = 'collected')
    AND i.no LIKE 'P%' AND i.provider <> 'wallet' AND 'collected' = (
        SELECT arrangement FROM settlement_terms t
        WHERE t.merchant_id = i.merchant_id AND t.set_at <= i.recorded_at ORDER BY t.id DESC LIMIT 1)
GROUP BY i.merchant_id, i.provider, i.payee;

-- Channels are on Citus's coordinator, so what they are joined with is fetched first.
CREATE TEMP TABLE collected_time ON COMMIT DROP AS
SELECT merchant_id, min(set_at) AS began, max(ended) AS ended FROM (
    SELECT *, lead(set_at) OVER (PARTITION BY merchant_id ORDER BY id) AS ended FROM settlement_terms) t
WHERE arrangement = 'collected' GROUP BY merchant_id;

CREATE TEMP TABLE first_sale ON COMMIT DROP AS
SELECT merchant_id, provider, payee, min(recorded_at) AS at FROM instruction
WHERE merchant_id IN (SELECT merchant_id FROM settlement_terms WHERE arrangement = 'collected')
    AND no LIKE 'P%' AND state = 'succeeded'
GROUP BY merchant_id, provider, payee;

INSERT INTO operator_account
SELECT DISTINCT merchant_id, provider, payee, now()
FROM channel c JOIN collected_time USING (merchant_id) LEFT JOIN first_sale USING (merchant_id, provider, payee)
WHERE provider <> 'wallet' AND (first_sale.at < began) IS NOT TRUE AND ended >= (
    SELECT coalesce(min(at), '-infinity') FROM rule_change r
    WHERE r.merchant_id = c.merchant_id AND r.rule = 'channel/' || c.provider || '/' || c.name)
ON CONFLICT DO NOTHING;

-- Converted items that are in no settlement yet are priced again, each under its own charge's arrangement.
DELETE FROM priced_bill p USING settlement_lot l
WHERE l.merchant_id = p.merchant_id AND l.bill_id = p.bill_id AND l.arrangement = 'remitted' AND l.settlement_id IS NULL
    AND l.merchant_id IN (SELECT merchant_id FROM settlement_terms WHERE arrangement = 'collected');

DELETE FROM takings WHERE merchant_id IN (SELECT merchant_id FROM settlement_terms WHERE arrangement = 'collected');

DELETE FROM settlement_item i USING settlement_lot l
WHERE l.merchant_id = i.merchant_id AND (l.lot, l.currency, l.arrangement) = (i.lot, i.currency, i.arrangement)
    AND l.arrangement = 'remitted' AND l.settlement_id IS NULL
    AND l.merchant_id IN (SELECT merchant_id FROM settlement_terms WHERE arrangement = 'collected');

DELETE FROM settlement_lot WHERE arrangement = 'remitted' AND settlement_id IS NULL
    AND merchant_id IN (SELECT merchant_id FROM settlement_terms WHERE arrangement = 'collected');

-- A settlement that was made keeps its figures. One that holds only collected sales, with all that it took over,
-- becomes 'collected'.
UPDATE settlement SET collected_net = 0
WHERE arrangement = 'remitted' AND merchant_id IN (SELECT merchant_id FROM settlement_terms WHERE arrangement = 'collected');

UPDATE settlement s SET collected_net = part.net, arrangement = CASE WHEN part.whole THEN 'collected' ELSE s.arrangement END
FROM (
    SELECT l.merchant_id, l.paid_by, coalesce(sum(i.amount - i.fee) FILTER (WHERE t.arrangement = 'collected'), 0) AS net,
        bool_and(coalesce(t.arrangement = 'collected', false)) AS whole
    FROM settlement_lot l
    JOIN settlement_item i ON i.merchant_id = l.merchant_id AND (i.lot, i.currency, i.arrangement) = (l.lot, l.currency, l.arrangement)
    JOIN instruction own ON own.merchant_id = i.merchant_id AND own.no = i.source
    JOIN instruction charge ON charge.merchant_id = own.merchant_id AND charge.no = coalesce(own.charge_no, own.no)
    LEFT JOIN settlement_terms t ON t.merchant_id = charge.merchant_id AND t.set_at <= charge.recorded_at
    WHERE l.arrangement = 'remitted' AND NOT EXISTS (
        SELECT FROM settlement_terms later
        WHERE later.merchant_id = charge.merchant_id AND later.id > t.id AND later.set_at <= charge.recorded_at)
    GROUP BY l.merchant_id, l.paid_by) part
WHERE s.merchant_id = part.merchant_id AND s.id = part.paid_by AND s.collected_net IS NOT NULL;

UPDATE settlement_item i SET arrangement = 'collected'
FROM settlement_lot l JOIN settlement s ON s.merchant_id = l.merchant_id AND s.id = l.paid_by
WHERE l.merchant_id = i.merchant_id AND (l.lot, l.currency, l.arrangement) = (i.lot, i.currency, i.arrangement)
    AND l.arrangement = 'remitted' AND s.arrangement = 'collected';

UPDATE settlement_lot l SET arrangement = 'collected' FROM settlement s
WHERE s.merchant_id = l.merchant_id AND s.id = l.paid_by AND l.arrangement = 'remitted' AND s.arrangement = 'collected';

UPDATE settlement s SET arrangement = 'collected' FROM settlement_lot l
WHERE l.merchant_id = s.merchant_id AND l.settlement_id = s.id AND s.arrangement = 'remitted' AND l.arrangement = 'collected';
