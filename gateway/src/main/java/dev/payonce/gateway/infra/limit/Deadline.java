package dev.payonce.gateway.infra.limit;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * When a request stops waiting for the database. Once it is due, it gives up on a database that has gone silent, but not
 * on one that is answering a busy node: a late answer is worth more than none. At a limit that the caller has stated, it
 * gives up either way. It belongs to the request's thread.
 */
public final class Deadline {
    private static final ScopedValue<Deadline> CURRENT = ScopedValue.newInstance();

    private final long startNanos = System.nanoTime();
    private final @Nullable Duration stated;
    private Duration due;

    /** Both are counted from now. */
    public Deadline(Duration due, @Nullable Duration stated) {
        this.due = due;
        this.stated = stated;
    }

    /** Empty in background work, which waits for as long as the driver does. */
    public static Optional<Deadline> current() {
        return CURRENT.isBound() ? Optional.of(CURRENT.get()) : Optional.empty();
    }

    /** Holds this thread's waits for the database to the deadline while it serves the request. */
    public void run(Runnable request) {
        ScopedValue.where(CURRENT, this).run(request);
    }

    public void dueAfter(Duration sinceStart) {
        due = sinceStart;
    }

    /** The wait, or what is left of the caller's limit if that is less. */
    public static Duration within(Duration wait) {
        return current()
                .flatMap(Deadline::statedLeft)
                .filter(left -> left.compareTo(wait) < 0)
                .orElse(wait);
    }

    public Optional<Duration> statedLeft() {
        return Optional.ofNullable(stated).map(this::left);
    }

    public Duration dueIn() {
        return left(due);
    }

    private Duration left(Duration limit) {
        return limit.minusNanos(System.nanoTime() - startNanos);
    }
}
