-- How far business time is ahead of the server's. It is zero, except where a test or the demo has moved the clock, which
-- they do by replacing this function. PostgreSQL inlines both functions, so a statement pays nothing for the calls.
CREATE FUNCTION clock_offset() RETURNS interval LANGUAGE sql STABLE PARALLEL SAFE RETURN interval '0';
CREATE FUNCTION business_now() RETURNS timestamptz LANGUAGE sql STABLE PARALLEL SAFE RETURN now() + clock_offset();

ALTER TABLE merchant ALTER created_at SET DEFAULT business_now();
ALTER TABLE api_key ALTER created_at SET DEFAULT business_now();
ALTER TABLE alert_destination ALTER next_try_at SET DEFAULT business_now();
ALTER TABLE channel ALTER next_bill_date SET DEFAULT (business_now() AT TIME ZONE 'Asia/Shanghai')::date;
ALTER TABLE peer ALTER next_bill_date SET DEFAULT (business_now() AT TIME ZONE 'Asia/Shanghai')::date;

-- The triggers that schedule jobs are as they were, but for the time.
CREATE OR REPLACE FUNCTION schedule_settlement() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO due_work (merchant_id, subject, lane, due_at) VALUES (NEW.id, 'settlement/daily', 'settlement',
        ((business_now() AT TIME ZONE 'Asia/Shanghai')::date + 1 + time '10:00') AT TIME ZONE 'Asia/Shanghai');
    RETURN NULL;
END
$$;

CREATE OR REPLACE FUNCTION schedule_accounts() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO due_work (merchant_id, subject, lane, due_at) VALUES (NEW.id, 'accounts/daily', 'accounts',
        ((business_now() AT TIME ZONE 'Asia/Shanghai')::date + 1 + time '02:00') AT TIME ZONE 'Asia/Shanghai');
    RETURN NULL;
END
$$;

CREATE OR REPLACE FUNCTION recover_offline_debts() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE due_work SET due_at = business_now() WHERE merchant_id = NEW.merchant_id AND subject IN (
        SELECT subject FROM due_work WHERE merchant_id = NEW.merchant_id
            AND subject > 'offline-debt/' || NEW.account_no || '/' AND subject < 'offline-debt/' || NEW.account_no || '0'
        FOR UPDATE SKIP LOCKED);
    RETURN NULL;
END
$$;
