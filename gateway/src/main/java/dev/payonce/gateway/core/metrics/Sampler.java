package dev.payonce.gateway.core.metrics;

import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.core.alert.Alerts;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.DatabaseFailure;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.Threads;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Tokens;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stores this node's tallies every few seconds, one row for all merchants and one for each that was active. */
public final class Sampler implements AutoCloseable {
    static final Duration SLICE = Duration.ofSeconds(5);
    static final int KEPT_MINUTES = 60;
    static final long ALL_MERCHANTS = 0;

    private static final Logger LOG = LoggerFactory.getLogger(Sampler.class);
    private static final int FEWEST_MERCHANTS = 3;
    private static final int FEWEST_SENDS = 10;

    /** Jobs that are due and that no node has taken, counted up to a bound, and how late the oldest is. */
    private record Backlog(long jobs, long lateMs) {}

    private final String node = Tokens.random(8);
    private final Thread thread = Thread.ofVirtual().name("sampler").unstarted(this::run);
    private final Metrics metrics;
    private final Database database;
    private final IntSupplier level;
    private final IntSupplier queued;
    private volatile Backlog backlog = new Backlog(0, 0);
    private volatile Map<String, Long> openAlerts = Map.of();
    private volatile int unknownPercent;
    private volatile boolean closed;

    public Sampler(Metrics metrics, Database database, IntSupplier level, IntSupplier queued) {
        this.metrics = metrics;
        this.database = database;
        this.level = level;
        this.queued = queued;
    }

    public void start() {
        metrics.start();
        metrics.gauge("level", "The level of degradation, from 0 to 4", level::getAsInt);
        metrics.gauge("queue.length", "Payments waiting on this node to be sent", queued::getAsInt);
        metrics.gauge("backlog.jobs", "Due jobs that no node has taken, up to 10,000", () -> backlog.jobs());
        metrics.gauge("backlog.late.seconds", "How late the oldest of them is", () -> backlog.lateMs() / 1e3);
        for (Alert.Kind kind : Alert.Kind.values()) {
            String name = Names.of(kind);
            metrics.gauge(
                    "open.alerts",
                    "Alerts that are not resolved",
                    () -> openAlerts.getOrDefault(name, 0L),
                    "kind",
                    name);
        }
        thread.start();
    }

    /** The share of the median merchant's latest sends that learnt nothing. One merchant alone cannot raise it. */
    public int unknownPercent() {
        return unknownPercent;
    }

    static int unknownPercent(Collection<Measurements> merchants) {
        int[] percents = merchants.stream()
                .filter(tally -> tally.hops().containsKey(Hop.PROVIDER))
                .filter(tally -> tally.hop(Hop.PROVIDER).count() >= FEWEST_SENDS)
                .mapToInt(tally -> (int) (100
                        * tally.channels().values().stream()
                                .mapToLong(Measurements.Sends::unknown)
                                .sum()
                        / tally.hop(Hop.PROVIDER).count()))
                .sorted()
                .toArray();
        return percents.length < FEWEST_MERCHANTS ? 0 : percents[(percents.length - 1) / 2];
    }

    private void run() {
        while (!closed) {
            // Nodes cut at the same moments, in the middle of a slice, so each slice gets one sample from each.
            long sliceMs = SLICE.toMillis();
            long waitMs = sliceMs - Math.floorMod(System.currentTimeMillis() + sliceMs / 2, sliceMs);
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(waitMs + 1));
            try {
                if (!closed) {
                    sample();
                }
            } catch (DatabaseFailure e) {
                LOG.warn("The overview will have a gap: {}", e.getMessage());
            }
        }
    }

    synchronized void sample() {
        Map<MerchantId, Measurements> tallies = metrics.takeTallies();
        unknownPercent = unknownPercent(tallies.values());
        Measurements all = Measurements.empty();
        var rows = new LinkedHashMap<Long, String>();
        tallies.forEach((merchant, tally) -> {
            all.add(tally);
            rows.put(merchant.value(), Json.write(tally.withNotableChannels()));
        });
        rows.put(ALL_MERCHANTS, Json.write(all.withNotableChannels()));
        backlog = database.ahead(handle -> handle.select("""
                        SELECT count(*) AS jobs, coalesce(extract(epoch FROM business_now() - min(due_at)) * 1000, 0)::bigint AS late_ms
                        FROM ((SELECT due_at FROM due_work WHERE NOT waiting AND due_at <= business_now() ORDER BY due_at LIMIT 10000)
                            UNION ALL (SELECT due_at FROM due_work WHERE waiting ORDER BY lane, due_at LIMIT 10000)
                            ORDER BY due_at LIMIT 10000) due""")
                .map(Row.mapper(row -> new Backlog(row.number("jobs"), row.number("late_ms"))))
                .one());
        database.ahead(handle -> handle.createUpdate("""
                        WITH forgotten AS (DELETE FROM activity WHERE at < now() - :kept::interval)
                        INSERT INTO activity SELECT merchant_id, now(), :node, :level, :queued, :backlog, tally
                        FROM unnest(:merchants, :tallies) r(merchant_id, tally)""")
                .bind("kept", Duration.ofMinutes(KEPT_MINUTES).toString())
                .bind("node", node)
                .bind("level", level.getAsInt())
                .bind("queued", queued.getAsInt())
                .bind("backlog", backlog.jobs())
                .bindArray("merchants", Long.class, rows.keySet())
                .bindArray("tallies", String.class, rows.values())
                .execute());
        openAlerts = database.ahead(Alerts::unresolved);
    }

    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(thread);
        if (thread.isAlive()) {
            Threads.join(thread);
        }
    }
}
