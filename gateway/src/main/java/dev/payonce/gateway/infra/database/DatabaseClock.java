package dev.payonce.gateway.infra.database;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The database's time, kept in memory. One node records an instruction and another decides when to reverse it, so all
 * must tell the same time, whatever their machines say. It is given to the millisecond, so that what is stored equals
 * what was decided on.
 */
public final class DatabaseClock implements InstantSource, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(DatabaseClock.class);
    private static final Duration CHECK_EVERY = Duration.ofSeconds(5);
    private static final Duration WORTH_A_WARNING = Duration.ofSeconds(1);

    private final Database database;
    private final long startNanos = System.nanoTime();
    private final Thread checker = Thread.ofVirtual().name("clock").unstarted(this::keepChecking);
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
        return exactly().truncatedTo(ChronoUnit.MILLIS);
    }

    private Instant exactly() {
        return start.plusNanos(System.nanoTime() - startNanos);
    }

    /** Moves only as far as the reading proves that it must, so a slow answer never makes the clock worse. */
    private void check() {
        Duration error = database.with(handle -> {
            var query = handle.select("SELECT clock_timestamp()").mapTo(Instant.class);
            Instant asked = exactly();
            Instant theirs = query.one();
            Instant answered = exactly();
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
