package dev.payonce.gateway.operations.history;

import dev.payonce.gateway.core.change.Switch;
import dev.payonce.gateway.core.change.Switches;
import dev.payonce.gateway.core.webhook.Event;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.job.JobQueue;
import dev.payonce.gateway.infra.value.Beijing;
import dev.payonce.gateway.infra.value.MerchantId;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.LocalTime;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jdbi.v3.core.Handle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The daily job that walks each merchant's old events once, in the order of their ids. An event loses its payload, its
 * tries at delivery and its payment's request traces. Its row stays, as proof that the outcome was announced once.
 */
public final class History {
    /** The console's totals are summed from the payloads of the last 30 days. */
    public static final Switch<Long> DAYS = Switch.whole(
                    "history_days",
                    90,
                    35,
                    36_500,
                    "How long events' payloads, deliveries and request traces are kept.")
            .forEachMerchant();

    static final int BATCH = 200;

    private static final Logger LOG = LoggerFactory.getLogger(History.class);
    private static final LocalTime HOUR = LocalTime.of(4, 0);
    private static final Duration LEASE = Duration.ofMinutes(2);

    // An event is still wanted while it has a job, or an alert says that an endpoint never took it.
    private static final String PRUNE = """
            WITH hollowed AS (
                UPDATE event e SET payload = NULL WHERE merchant_id = :merchant AND id = ANY (:events)
                  AND NOT EXISTS (SELECT FROM due_work WHERE merchant_id = :merchant
                      AND subject > 'webhook/' || e.id || '/' AND subject < 'webhook/' || e.id || '0' OFFSET 0)
                  AND NOT EXISTS (SELECT FROM alert WHERE merchant_id = :merchant AND resolved_at IS NULL
                      AND kind = 'webhook_abandoned' AND subject > e.id || '/' AND subject < e.id || '0' OFFSET 0)
                RETURNING id, reference),
            tries AS (
                DELETE FROM delivery WHERE merchant_id = :merchant AND event_id = ANY (ARRAY(SELECT id FROM hollowed))),
            traces AS (
                DELETE FROM request_trace WHERE merchant_id = :merchant AND received_at < :before
                  AND order_no = ANY (ARRAY(SELECT reference FROM hollowed)))
            INSERT INTO pruned VALUES (:merchant, :last)
            ON CONFLICT (merchant_id) DO UPDATE SET event_id = greatest(pruned.event_id, excluded.event_id)""";

    private final Database database;
    private final Switches switches;

    private History(Database database, Switches switches) {
        this.database = database;
        this.switches = switches;
    }

    /** The job is made with the database, and never finishes. */
    public static void keepWith(Database database, Switches switches, JobQueue jobs, InstantSource clock) {
        var history = new History(database, switches);
        switches.define(DAYS);
        jobs.handle("history", job -> {
            history.run(clock.instant(), () -> jobs.postpone(job, LEASE));
            Instant now = clock.instant();
            jobs.postpone(job, Duration.between(now, nextRun(now)));
        });
    }

    static Instant nextRun(Instant now) {
        Instant today = now.atZone(Beijing.ZONE).with(HOUR).toInstant();
        return today.isAfter(now) ? today : today.plus(Duration.ofDays(1));
    }

    private void run(Instant now, Runnable renewLease) {
        List<MerchantId> merchants = database.select("SELECT id AS merchant_id FROM merchant ORDER BY id")
                .list(Row::merchant);
        long passed = 0;
        for (MerchantId merchant : merchants) {
            Instant before = now.minus(Duration.ofDays(switches.get(DAYS, merchant)));
            int events = BATCH;
            while (events == BATCH) {
                renewLease.run();
                long startNanos = System.nanoTime();
                events = database.with(handle -> pruneBatch(handle, merchant, before));
                passed += events;
                // Resting as long as it has worked, it takes less of a database that is busy.
                LockSupport.parkNanos(System.nanoTime() - startNanos);
            }
        }
        LOG.info("Pruned the history of up to {} events", passed);
    }

    /** Returns how many events it passed. Passing one twice does no harm. */
    private static int pruneBatch(Handle handle, MerchantId merchant, Instant before) {
        List<String> events = handle.createQuery("""
                        SELECT id FROM event WHERE merchant_id = :merchant AND id < :until
                          AND id > coalesce((SELECT event_id FROM pruned WHERE merchant_id = :merchant), '')
                        ORDER BY id LIMIT :batch""")
                .bind("merchant", merchant.value())
                .bind("until", Event.idAt(before))
                .bind("batch", BATCH)
                .mapTo(String.class)
                .list();
        if (!events.isEmpty()) {
            handle.createUpdate(PRUNE)
                    .bind("merchant", merchant.value())
                    .bindArray("events", String.class, events)
                    .bind("before", before)
                    .bind("last", events.getLast())
                    .execute();
        }
        return events.size();
    }
}
