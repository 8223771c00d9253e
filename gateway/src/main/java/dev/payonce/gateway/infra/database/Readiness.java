package dev.payonce.gateway.infra.database;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Whether the database takes this node's commits, as real ones show. */
public final class Readiness {
    /** A full disk still takes the commits that fit in pages that it has, so one success proves nothing. */
    private static final Duration REMEMBERED = Duration.ofSeconds(5);

    // It changes no row. It is refused where writes are, and it waits for the disk and the standby as a payment does.
    private static final Bulk<String> PROBE =
            Bulk.of(String.class).text("message", message -> message).sql("""
                    WITH refused_if_read_only AS (DELETE FROM sign_in_tries WHERE false)
                    SELECT pg_logical_emit_message(true, 'payonce', min(message)) FROM :rows""");

    private static final String NEEDS_ROOM =
            "CREATE TEMP TABLE room ON COMMIT DROP AS SELECT generate_series(1, 100000) AS three_megabytes";

    private record Outage(DatabaseFailure failure, long atNanos) {}

    private final AtomicReference<@Nullable Outage> outage = new AtomicReference<>();
    private final Database database;
    private final Commits commits;

    public Readiness(Database database, Commits commits) {
        this.database = database;
        this.commits = commits;
        commits.onOutage(this::note);
    }

    /** Why payments cannot be recorded now, if they cannot. It waits within the request's {@link Deadline}. */
    public Optional<String> fault() {
        try {
            requireOver(outage.get());
            commits.commit(new Change().add(PROBE, "ready"));
            return Optional.empty();
        } catch (DatabaseFailure e) {
            return Optional.of(
                    String.valueOf(e.getMessage()).lines().findFirst().orElseThrow());
        }
    }

    /** A node that is out of service gets no payments to learn from, so it tries the disk itself. */
    private void requireOver(@Nullable Outage last) {
        if (last == null) {
            return;
        }
        var trying = new Outage(last.failure(), System.nanoTime());
        if (trying.atNanos() - last.atNanos() < REMEMBERED.toNanos() || !outage.compareAndSet(last, trying)) {
            throw last.failure();
        }
        database.execute(NEEDS_ROOM);
        outage.compareAndSet(trying, null);
    }

    private void note(DatabaseFailure failure) {
        outage.set(new Outage(failure, System.nanoTime()));
    }
}
