package dev.payonce.gateway.infra.database;

import dev.payonce.gateway.infra.limit.Deadline;
import dev.payonce.gateway.infra.value.Timers;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/** How long one way to the database has gone without an answer, which tells a database that hangs from a busy node. */
public final class StallDetector {
    private static final Duration LOOK_AGAIN = Duration.ofMillis(100);
    /** A thread that wakes this late shows that the node is short of cores. */
    private static final Duration STARVED = Duration.ofMillis(20);
    /** No shortage of cores excuses a silence this long. */
    private static final Duration LONGEST = Duration.ofSeconds(5);

    private volatile long sinceNanos = System.nanoTime();
    private volatile long starvedNanos = System.nanoTime();
    private volatile boolean owed;

    void asked() {
        if (!owed) {
            sinceNanos = System.nanoTime();
            owed = true;
        }
    }

    void answered() {
        sinceNanos = System.nanoTime();
        owed = false;
    }

    /**
     * The result that {@code worker} is fetching, within the request's {@link Deadline} if there is one.
     *
     * @throws DatabaseFailure if it was given up on, in which case the work may still be done
     */
    <T extends @Nullable Object> T await(CompletableFuture<T> result, Thread worker) {
        Deadline deadline = Deadline.current().orElse(null);
        if (deadline != null && !comesInTime(result, worker, deadline)) {
            result.completeExceptionally(unanswered());
        }
        try {
            return result.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    private boolean comesInTime(CompletableFuture<?> result, Thread worker, Deadline deadline) {
        while (!result.isDone()) {
            Duration dueIn = deadline.dueIn();
            Duration wait = Deadline.within(dueIn.isPositive() && dueIn.compareTo(LOOK_AGAIN) < 0 ? dueIn : LOOK_AGAIN);
            long wakeNanos = System.nanoTime() + wait.toNanos();
            if (doneWithin(result, wait)) {
                return true;
            }
            long now = System.nanoTime();
            // The answer may be here already, with no core free to read it.
            if (now - wakeNanos > STARVED.toNanos() || worker.getState() == Thread.State.RUNNABLE) {
                starvedNanos = now;
            }
            if (!Deadline.within(LOOK_AGAIN).isPositive() || (!deadline.dueIn().isPositive() && hangs(now))) {
                return false;
            }
        }
        return true;
    }

    private boolean hangs(long now) {
        long silentNanos = now - sinceNanos;
        return Math.min(silentNanos, now - starvedNanos) >= Database.STATEMENT_LIMIT.toNanos()
                || silentNanos >= LONGEST.toNanos();
    }

    /**
     * Waits for another request's work with the database, which its own deadline bounds.
     *
     * @throws DatabaseFailure if the caller's limit comes first
     */
    public static void awaitOther(CompletableFuture<?> work) {
        Duration left = Deadline.current().flatMap(Deadline::statedLeft).orElse(null);
        if (left == null) {
            work.join();
        } else if (!doneWithin(work, left)) {
            throw unanswered();
        }
    }

    private static boolean doneWithin(CompletableFuture<?> result, Duration wait) {
        var over = new CountDownLatch(1);
        var _ = result.whenComplete((_, _) -> over.countDown());
        try (var _ = Timers.after(wait, over::countDown)) {
            over.await();
            return result.isDone();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw unanswered();
        }
    }

    /** A refusal is an answer too, unless it only says that time ran out. */
    static boolean wasAnswered(CompletableFuture<?> result) {
        return result.isDone()
                && !(result.isCompletedExceptionally()
                        && result.exceptionNow() instanceof DatabaseFailure failure
                        && !failure.refused());
    }

    private static DatabaseFailure unanswered() {
        return new DatabaseFailure("no answer within the request's time");
    }
}
