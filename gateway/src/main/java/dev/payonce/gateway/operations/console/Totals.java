package dev.payonce.gateway.operations.console;

import dev.payonce.gateway.core.webhook.Event;
import dev.payonce.gateway.core.webhook.Webhooks;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.Select;
import dev.payonce.gateway.infra.job.Job;
import dev.payonce.gateway.infra.job.JobQueue;
import dev.payonce.gateway.infra.schema.SchemaName;
import dev.payonce.gateway.infra.schema.Values;
import dev.payonce.gateway.infra.value.Beijing;
import dev.payonce.gateway.infra.value.MerchantId;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/**
 * A merchant's outcomes by hour and by day, at a cost that does not grow with its history. The events are summed
 * once each, in the background, from the first time that someone looks. The payment path does nothing for it.
 */
public final class Totals {
    private static final String JOB = "tally";
    private static final int CHUNK = 2_000;
    private static final int MOST_COUNTED = 10_000;
    private static final Duration HISTORY = Duration.ofDays(30);
    private static final Duration EVERY = Duration.ofSeconds(15);
    private static final Duration WHEN_IDLE = Duration.ofMinutes(5);

    /** Between the first runs of merchants that start together, so that thousands do not crowd out other work. */
    private static final Duration STAGGER = Duration.ofMillis(10);

    /** An event is committed a moment after the time in its id. By this age, none is still on its way. */
    private static final Duration SETTLING = Duration.ofSeconds(30);

    private static final String GRAINS = """
            (VALUES ('hour', interval '2 days'), ('day', interval '30 days')) g (grain, kept)""";

    private static final String EVENTS = """
            SELECT id, type, created_at, payload FROM event
            WHERE merchant_id = :merchant AND id > :mark AND id < :until ORDER BY id LIMIT :chunk""";

    private static final String SUMS = """
            hours AS (
                SELECT date_trunc('hour', created_at, 'UTC') AS at, type, coalesce(provider, '') AS provider, currency,
                    count(*) AS count, sum(amount) AS amount
                FROM (SELECT * FROM chunk WHERE type IN
                        ('payment.paid', 'payment.failed', 'payment.closed', 'refund.succeeded') OFFSET 0) outcome,
                    json_to_record(payload::json -> 'data') d (provider text, currency text, amount bigint)
                WHERE currency IS NOT NULL GROUP BY 1, 2, 3, 4),
            fresh AS (
                SELECT grain, date_trunc(grain, at, 'Asia/Shanghai') AS starts_at, type, provider, currency,
                    sum(count) AS count, sum(amount) AS amount
                FROM hours, %s GROUP BY 1, 2, 3, 4, 5)
            """.formatted(GRAINS);

    /** The next chunk of events after the mark, and its sums. */
    private static final String FRESH = "WITH chunk AS MATERIALIZED (" + EVENTS + "), " + SUMS;

    private static final String ADD = FRESH + """
            , added AS (
                INSERT INTO tally AS t SELECT :merchant, * FROM fresh
                ON CONFLICT (merchant_id, grain, starts_at, type, provider, currency)
                DO UPDATE SET count = t.count + excluded.count, amount = t.amount + excluded.amount)
            UPDATE tally_mark SET event_id = coalesce((SELECT max(id) FROM chunk), event_id)
            WHERE merchant_id = :merchant RETURNING (SELECT count(*) FROM chunk)""";

    private static final String READ = FRESH + """
            SELECT grain, starts_at, type, nullif(provider, '') AS provider, currency, sum(count) AS count, sum(amount) AS amount
            FROM (SELECT grain, starts_at, type, provider, currency, count, amount FROM tally WHERE merchant_id = :merchant
                  UNION ALL SELECT * FROM fresh) both_parts
            JOIN %s USING (grain) WHERE starts_at > :now::timestamptz - kept
            GROUP BY 1, 2, 3, 4, 5 ORDER BY 1, 2, 3, 4, 5""".formatted(GRAINS);

    /** A merchant's summing may still be weeks behind, and no day that is asked for needs those weeks. */
    private static final String UNSUMMED_SINCE = "greatest(m.event_id, :since)";

    private static final String COUNTED_TO = """
            SELECT least(:now::timestamptz, min((SELECT created_at FROM event
                WHERE merchant_id = m.merchant_id AND id > %s ORDER BY id OFFSET :chunk LIMIT 1))) AS at
            FROM tally_mark m""".formatted(UNSUMMED_SINCE);

    private static final String DAYS =
            """
            WITH chunk AS (SELECT e.* FROM tally_mark m, LATERAL (%s) e), %s
            SELECT grain, starts_at, type, NULL AS provider, currency, sum(count) AS count, sum(amount) AS amount
            FROM (SELECT grain, starts_at, type, provider, currency, count, amount FROM tally
                  UNION ALL SELECT * FROM fresh) both_parts
            WHERE grain = 'day' AND starts_at > :after GROUP BY 1, 2, 3, 4, 5 ORDER BY 2, 3, 5""".formatted(EVENTS.replace(":merchant", "m.merchant_id").replace(":mark", UNSUMMED_SINCE), SUMS);

    public enum Grain {
        HOUR,
        DAY
    }

    /**
     * The outcomes of one type, provider and currency in one hour or day.
     *
     * @param grain Whether the period is an hour or a day. Days are China's.
     * @param startsAt When the period begins.
     * @param type The type of their event.
     * @param provider The provider that they went through. Null if there was none.
     * @param currency The ISO 4217 code of the amount.
     * @param count How many there were.
     * @param amount Their sum, in minor units.
     */
    @SchemaName("TotalsSum")
    public record Sum(
            Grain grain,
            Instant startsAt,

            @Values({"payment.paid", "payment.failed", "payment.closed", "refund.succeeded"})
            String type,

            @Nullable String provider,
            String currency,
            long count,
            long amount) {}

    /**
     * A merchant's running totals, and what is still under way.
     *
     * @param at When they were read.
     * @param countedTo The sums count up to this time. It is earlier than `at` if the summing has fallen behind.
     * @param openInstructions The attempts, refunds and payouts still being followed. At most 10,000 of payments and of payouts are counted.
     * @param webhooksWaiting The deliveries still to be tried. At most 10,000 are counted.
     * @param sums By hour for two days, and by China's day for 30.
     */
    @SchemaName("Totals")
    public record Figures(Instant at, Instant countedTo, long openInstructions, long webhooksWaiting, List<Sum> sums) {}

    /** All merchants' sums by day. {@code countedTo} is now, unless the summing has fallen behind. */
    public record Days(Instant countedTo, List<Sum> sums) {}

    private final Database database;
    private final InstantSource clock;

    public Totals(Database database, JobQueue work, InstantSource clock) {
        this.database = database;
        this.clock = clock;
        work.handle(JOB, job -> {
            int added = tally(job.merchant(), clock.instant().minus(SETTLING));
            work.postpone(job, added == CHUNK ? Duration.ZERO : added == 0 ? WHEN_IDLE : EVERY);
        });
    }

    public Figures of(MerchantId merchant) {
        Instant now = clock.instant();
        start("merchant_id = ?", merchant.value());
        return database.with(handle -> handle.inTransaction(transaction -> {
            // The mark and the sums must be of one moment, or a chunk would be counted twice.
            transaction.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY");
            String mark = mark(transaction, merchant, "");
            List<Sum> sums = fresh(transaction, READ, merchant, mark, "~")
                    .bind("now", now)
                    .map(Row.mapper(Row.into(Sum.class)))
                    .list();
            Instant countedTo = Select.on(
                            transaction,
                            "SELECT created_at FROM event WHERE merchant_id = ? AND id > ? ORDER BY id OFFSET ? LIMIT 1",
                            merchant,
                            mark,
                            CHUNK)
                    .find(row -> row.time("created_at"))
                    .orElse(now);
            return new Figures(
                    now,
                    countedTo,
                    jobs(transaction, merchant, "payment") + jobs(transaction, merchant, "payout"),
                    jobs(transaction, merchant, Webhooks.JOB),
                    sums);
        }));
    }

    /** Starts summing for every merchant that has an event in a day that starts after this time. */
    public void startAll(Instant after) {
        start("(SELECT max(id) FROM event WHERE merchant_id = m.merchant_id) > ?", idBeforeDays(after));
    }

    /** For the days that start after this time, as of the caller's snapshot. */
    public static Days daysAfter(Handle handle, Instant after, Instant now) {
        String since = idBeforeDays(after);
        return new Days(
                handle.createQuery(COUNTED_TO)
                        .bind("now", now)
                        .bind("since", since)
                        .bind("chunk", CHUNK)
                        .map(Row.mapper(row -> row.time("at")))
                        .one(),
                handle.createQuery(DAYS)
                        .bind("after", after)
                        .bind("since", since)
                        .bind("until", "~")
                        .bind("chunk", CHUNK)
                        .map(Row.mapper(Row.into(Sum.class)))
                        .list());
    }

    /** Adds a chunk of the events from before {@code until} to the sums, and says how many it added. */
    int tally(MerchantId merchant, Instant until) {
        return database.with(handle -> handle.inTransaction(transaction -> {
            String mark = mark(transaction, merchant, "FOR UPDATE");
            int added = fresh(transaction, ADD, merchant, mark, Event.idAt(until))
                    .mapTo(Integer.class)
                    .one();
            transaction.execute(
                    "DELETE FROM tally t USING " + GRAINS
                            + " WHERE merchant_id = ? AND t.grain = g.grain AND ?::timestamptz - starts_at > kept",
                    merchant.value(),
                    until);
            return added;
        }));
    }

    private static String idBeforeDays(Instant after) {
        return Event.idBefore(Beijing.start(Beijing.date(after).plusDays(1)));
    }

    private void start(String condition, Object argument) {
        List<MerchantId> unstarted =
                database.select("""
                        SELECT merchant_id FROM home m
                        WHERE NOT EXISTS (SELECT FROM tally_mark WHERE merchant_id = m.merchant_id) AND %s
                        ORDER BY merchant_id""".formatted(condition), argument).list(Row::merchant);
        if (unstarted.isEmpty()) {
            return;
        }
        database.with(handle -> handle.inTransaction(transaction -> {
            List<Job> jobs = transaction
                    .createQuery("""
                            INSERT INTO tally_mark SELECT merchant_id, :mark FROM unnest(:merchants) merchant_id
                            ON CONFLICT DO NOTHING RETURNING merchant_id""")
                    .bind("merchants", MerchantId.values(unstarted))
                    .bind("mark", Event.idAt(clock.instant().minus(HISTORY)))
                    .map(Row.mapper(row -> Job.of(row.merchant(), JOB, JOB, "events")))
                    .list();
            JobQueue.scheduleInTurn(transaction, jobs, STAGGER);
            return jobs;
        }));
    }

    private static String mark(Handle handle, MerchantId merchant, String lock) {
        return Select.on(handle, "SELECT event_id FROM tally_mark WHERE merchant_id = ? " + lock, merchant)
                .value(String.class);
    }

    private static Query fresh(Handle handle, String sql, MerchantId merchant, String mark, String until) {
        return handle.createQuery(sql)
                .bind("merchant", merchant.value())
                .bind("mark", mark)
                .bind("until", until)
                .bind("chunk", CHUNK);
    }

    private static long jobs(Handle handle, MerchantId merchant, String kind) {
        return Select.on(
                        handle,
                        "SELECT count(*) FROM (SELECT FROM due_work WHERE merchant_id = ? AND subject > ? AND subject < ? LIMIT ?) jobs",
                        merchant,
                        kind + "/",
                        kind + "/~",
                        MOST_COUNTED)
                .value(Long.class);
    }
}
