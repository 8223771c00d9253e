package dev.payonce.gateway.infra.database;

import dev.payonce.gateway.infra.value.Refusal;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Bounds how many connections of their own one kind of long work may hold on this node. */
public final class ConnectionLimit {
    private final Semaphore turns;
    private final Duration patience;
    private final String work;

    public ConnectionLimit(int atOnce, Duration patience, String work) {
        turns = new Semaphore(atOnce, true);
        this.patience = patience;
        this.work = work;
    }

    /** Work that needs a turn. */
    @FunctionalInterface
    public interface Task<T, X extends Exception> {
        T run() throws X;
    }

    /** Sheds the caller if no turn comes in time. */
    public <T, X extends Exception> T take(Task<T, X> task) throws X {
        if (!awaitTurn()) {
            throw Refusal.shed("Too many " + work + " are under way on this node.");
        }
        try {
            return task.run();
        } finally {
            turns.release();
        }
    }

    private boolean awaitTurn() {
        try {
            return turns.tryAcquire(patience.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
