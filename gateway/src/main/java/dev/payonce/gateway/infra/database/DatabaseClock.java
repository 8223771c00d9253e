package dev.payonce.gateway.infra.database;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jdbi.v3.core.Handle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The database's time, kept in memory. One node records an instruction and another decides when to reverse it, so all
 * must tell the same time, whatever their machines say. It is given to the millisecond, so that what is stored equals
 * what was decided on.
 *
 * <p>This is business time, which SQL reads as {@code business_now()}. It is the real time, unless a test or the demo
 * has moved it ahead in the database. Nothing here can move it ahead.
 *
 * <p>Nor does it go back when the database's clock does, which would leave every poll, reversal and lease waiting for as
 * long as the step. It goes on from where it was, and runs 5% slow until the database's clock has caught up.
 */
public final class DatabaseClock implements InstantSource, AutoCloseable {
    /** The broadcast that tells nodes to read the database's time again. */
    public static final String TOPIC = "clock";

    /** A column for {@link #follow}. */
    public static final String OFFSET_MS = "(extract(epoch FROM clock_offset()) * 1000)::bigint AS offset_ms";

    private static final Logger LOG = LoggerFactory.getLogger(DatabaseClock.class);
    private static final Duration CHECK_EVERY = Duration.ofSeconds(1);
    private static final Duration WORTH_A_WARNING = Duration.ofSeconds(1);

    /** Providers refuse a request whose time is further off than this, so a longer step is followed at once. */
    private static final Duration LONGEST_CORRECTION = Duration.ofMinutes(5);

    private static final String READ = "SELECT clock_timestamp() AS at, " + OFFSET_MS
            + ", (extract(epoch FROM clock_correction()) * 1000)::bigint AS correction_ms";

    private record Reading(Instant at, long offsetMs, long correctionMs) {}

    /** The database's real time when this clock was made, and what business time is ahead of it for a step back. */
    private record Setting(Instant start, Duration correction) {
        Instant correctedStart() {
            return start.plus(correction);
        }
    }

    private final Database database;
    private final long startNanos = System.nanoTime();
    private final Thread checker = Thread.ofVirtual().name("clock").unstarted(this::keepChecking);
    private final AtomicLong offsetMs = new AtomicLong();
    private volatile Runnable onMove = () -> {};
    private volatile Setting setting;
    private volatile boolean closed;

    /** {@code machine} is only the first guess. From there time is counted, so a step of that clock changes nothing. */
    public DatabaseClock(Database database, InstantSource machine) {
        this.database = database;
        setting = new Setting(machine.instant(), Duration.ZERO);
        set(database.with(this::read));
        checker.start();
    }

    @Override
    public Instant instant() {
        return exactly(setting.correctedStart()).truncatedTo(ChronoUnit.MILLIS).plusMillis(offsetMs.get());
    }

    /** For times that an outside party compares with its own clock, such as a webhook's timestamp. */
    public Instant realTime() {
        return exactly(setting.start()).truncatedTo(ChronoUnit.MILLIS);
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

    private Instant exactly(Instant start) {
        return start.plusNanos(System.nanoTime() - startNanos);
    }

    /** Moves only as far as the reading proves that it must, so a slow answer never makes the clock worse. */
    private Setting read(Handle handle) {
        Instant start = setting.start();
        Instant asked = exactly(start);
        Reading reading = Select.on(handle, READ).one(Row.into(Reading.class));
        Instant answered = exactly(start);
        Instant theirs = reading.at();
        follow(reading.offsetMs());
        Duration error =
                Duration.between(theirs.isBefore(asked) ? asked : theirs.isAfter(answered) ? answered : theirs, theirs);
        return new Setting(start.plus(error), Duration.ofMillis(reading.correctionMs()));
    }

    private void check() {
        Setting read = database.ahead(this::read);
        set(needsCorrection(read) ? database.with(handle -> handle.inTransaction(this::correct)) : read);
    }

    private void set(Setting next) {
        Duration ahead = Duration.between(next.start(), setting.start());
        setting = next;
        if (ahead.abs().compareTo(WORTH_A_WARNING) > 0) {
            LOG.warn("This node's clock was {} ms from the database's, which it now follows", ahead.toMillis());
        }
    }

    private boolean needsCorrection(Setting read) {
        return read.correctedStart().plus(WORTH_A_WARNING).isBefore(setting.correctedStart())
                && !read.start().plus(LONGEST_CORRECTION).isBefore(setting.correctedStart());
    }

    /** Every node sees the step. The first corrects it, and the others then find nothing to do. */
    private Setting correct(Handle transaction) {
        AdvisoryLock.take(transaction, TOPIC);
        Setting read = read(transaction);
        if (!needsCorrection(read)) {
            return read;
        }
        Duration correction = Duration.between(read.start(), setting.correctedStart());
        transaction.execute("""
                CREATE OR REPLACE FUNCTION clock_correction() RETURNS interval LANGUAGE sql STABLE PARALLEL SAFE
                RETURN greatest(interval '0', interval '%d ms' - (now() - timestamptz '%s') / 20)""".formatted(correction.toMillis(), exactly(read.start())));
        LOG.warn("The database's clock stepped back. Business time goes on, {} ms ahead of it", correction.toMillis());
        return new Setting(read.start(), correction);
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
