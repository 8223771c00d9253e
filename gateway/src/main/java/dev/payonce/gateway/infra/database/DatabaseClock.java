package dev.payonce.gateway.infra.database;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The database's time, kept in memory. One node records an instruction and another decides when to reverse it, so all
 * must tell the same time, whatever their machines say. It is given to the millisecond, so that what is stored equals
 * what was decided on.
 *
 * <p>This is business time, which SQL reads as {@code business_now()}. It is the real time, unless a test or the demo
 * has moved it ahead in the database. A node only follows: nothing here can move it.
 */
public final class DatabaseClock implements InstantSource, AutoCloseable {
    /** The broadcast that tells nodes to read the database's time again. */
    public static final String TOPIC = "clock";

    /** A column for {@link #follow}. */
    public static final String OFFSET_MS = "(extract(epoch FROM clock_offset()) * 1000)::bigint AS offset_ms";

    private static final Logger LOG = LoggerFactory.getLogger(DatabaseClock.class);
    private static final Duration CHECK_EVERY = Duration.ofSeconds(5);
    private static final Duration WORTH_A_WARNING = Duration.ofSeconds(1);

    private record Reading(Instant realTime, long offsetMs) {}

    private final Database database;
    private final long startNanos = System.nanoTime();
    private final Thread checker = Thread.ofVirtual().name("clock").unstarted(this::keepChecking);
    private final AtomicLong offsetMs = new AtomicLong();
    private volatile Runnable onMove = () -> {};
    private volatile Instant start;
    private volatile boolean closed;

    /** {@code machine} is only the first guess. From there time is counted, so a step of that clock changes nothing. */
    public DatabaseClock(Database database, InstantSource machine) {
        this.database = database;
        start = machine.instant();
        check();
        checker.start();
    }

    @Override
    public Instant instant() {
        return realTime().plusMillis(offsetMs.get());
    }

    /** For times that an outside party compares with its own clock, such as a webhook's timestamp. */
    public Instant realTime() {
        return exactly().truncatedTo(ChronoUnit.MILLIS);
    }

    /** How far business time is ahead of the real time. */
    public Duration offset() {
        return Duration.ofMillis(offsetMs.get());
    }

    /** Takes an offset that was read from the database as {@link #OFFSET_MS}. A stale reading never sets the clock back. */
    public void follow(long readMs) {
        if (readMs > offsetMs.getAndAccumulate(readMs, Math::max)) {
            onMove.run();
        }
    }

    /** {@code listener} must not block. */
    public void onMove(Runnable listener) {
        onMove = listener;
    }

    /** Has the database's time read again now, without waiting for it. */
    public void checkSoon() {
        LockSupport.unpark(checker);
    }

    private Instant exactly() {
        return start.plusNanos(System.nanoTime() - startNanos);
    }

    /** Moves only as far as the reading proves that it must, so a slow answer never makes the clock worse. */
    private void check() {
        Duration error = database.with(handle -> {
            var query = handle.select("SELECT clock_timestamp() AS at, " + OFFSET_MS)
                    .map(Row.mapper(row -> new Reading(row.time("at"), row.number("offset_ms"))));
            Instant asked = exactly();
            Reading reading = query.one();
            Instant answered = exactly();
            Instant theirs = reading.realTime();
            follow(reading.offsetMs());
            return Duration.between(
                    theirs.isBefore(asked) ? asked : theirs.isAfter(answered) ? answered : theirs, theirs);
        });
        start = start.plus(error);
        if (error.abs().compareTo(WORTH_A_WARNING) > 0) {
            LOG.warn("This node's clock was {} ms from the database's, which it now follows", -error.toMillis());
        }
    }

    private void keepChecking() {
        LockSupport.parkNanos(CHECK_EVERY.toNanos());
        while (!closed) {
            try {
                check();
            } catch (DatabaseFailure e) {
                LOG.debug("The clock runs on unchecked: {}", e.getMessage());
            }
            LockSupport.parkNanos(CHECK_EVERY.toNanos());
        }
    }

    @Override
    public void close() {
        closed = true;
        checker.interrupt();
        Threads.join(checker);
    }
}
