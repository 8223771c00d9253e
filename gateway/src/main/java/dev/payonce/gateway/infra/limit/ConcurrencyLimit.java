package dev.payonce.gateway.infra.limit;

import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.infra.value.Refusal;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Bounds how much of one kind of work runs at once on this node, and serves those who wait tenant by tenant.
 *
 * <p>A tenant gets another turn only while more turns are free than it already holds. So of four turns, one tenant can
 * hold two and the next tenant one, and the last is still free for a third.
 */
public final class ConcurrencyLimit {
    private static final int USUAL_WAITING = 256;

    /** One tenant's waiting callers, and how many of them have been given a turn. */
    private static final class Line {
        final Deque<CountDownLatch> callers = new ArrayDeque<>();
        long served;
    }

    private final String work;
    private final int runningEach;
    private final int waitingEach;
    private final Duration patience;

    // Guarded by this. The tenant whose turn is next is the first.
    private final SequencedMap<Object, Line> waiting = new LinkedHashMap<>();
    private final Map<Object, Integer> running = new HashMap<>();
    private int free;

    /**
     * @param work names it in a refusal, in the plural
     * @param patience how long a caller waits while none of its tenant's callers gets a turn
     */
    public ConcurrencyLimit(String work, int atOnce, Duration patience) {
        this(work, atOnce, atOnce, USUAL_WAITING, patience);
    }

    public ConcurrencyLimit(String work, int atOnce, int runningEach, int waitingEach, Duration patience) {
        this.work = work;
        this.runningEach = runningEach;
        this.waitingEach = waitingEach;
        this.patience = patience;
        free = atOnce;
    }

    /** In a turn of the current {@link Requester}'s tenant. */
    public <T extends @Nullable Object, X extends Exception> T take(Work<T, X> task) throws X {
        return take(Requester.current().tenant(), task);
    }

    /** Refuses with {@code busy}: at once if too many of the tenant's callers wait, or else if no turn comes in time. */
    public <T extends @Nullable Object, X extends Exception> T take(Object tenant, Work<T, X> task) throws X {
        return take(tenant, task, () -> Refusal.shed("Too many " + work + " are under way on this node."));
    }

    /** For work that may follow something that was recorded, and so must not be refused as if nothing was. */
    public <T extends @Nullable Object, X extends Exception> T take(
            Object tenant, Work<T, X> task, Supplier<RuntimeException> noTurn) throws X {
        if (!enter(tenant)) {
            throw noTurn.get();
        }
        try {
            return task.run();
        } finally {
            leave(tenant);
        }
    }

    /** False if no turn came. After true, the caller must {@link #leave}. */
    boolean enter(Object tenant) {
        var turn = new CountDownLatch(1);
        Line line;
        long served;
        synchronized (this) {
            if (mayStart(tenant)) {
                start(tenant);
                return true;
            }
            line = waiting.computeIfAbsent(tenant, _ -> new Line());
            if (line.callers.size() >= waitingEach) {
                return false;
            }
            line.callers.add(turn);
            served = line.served;
        }
        while (!comes(turn)) {
            synchronized (this) {
                if (turn.getCount() == 0) {
                    return true;
                }
                if (line.served == served || cannotWait()) {
                    line.callers.remove(turn);
                    forgetIfEmpty(tenant, line);
                    return false;
                }
                served = line.served;
            }
        }
        return true;
    }

    private boolean comes(CountDownLatch turn) {
        try {
            return turn.await(Deadline.within(patience).toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private boolean cannotWait() {
        return Thread.currentThread().isInterrupted()
                || !Deadline.within(patience).isPositive();
    }

    synchronized void leave(Object tenant) {
        free++;
        running.computeIfPresent(tenant, (_, held) -> held == 1 ? null : held - 1);
        Line own = waiting.get(tenant);
        if (own != null) {
            waiting.putLast(tenant, own);
        }
        for (var next = nextInTurn(); next.isPresent(); next = nextInTurn()) {
            Line line = requireNonNull(waiting.get(next.get()));
            start(next.get());
            line.served++;
            line.callers.removeFirst().countDown();
            waiting.putLast(next.get(), line);
            forgetIfEmpty(next.get(), line);
        }
    }

    /** Only tenants that hold a turn are passed over, so the search is short however many wait. */
    private Optional<Object> nextInTurn() {
        return free == 0 || waiting.isEmpty()
                ? Optional.empty()
                : waiting.keySet().stream().filter(this::mayStart).findFirst();
    }

    private boolean mayStart(Object tenant) {
        return running.getOrDefault(tenant, 0) < Math.min(free, runningEach);
    }

    private void start(Object tenant) {
        free--;
        running.merge(tenant, 1, Integer::sum);
    }

    private void forgetIfEmpty(Object tenant, Line line) {
        if (line.callers.isEmpty()) {
            waiting.remove(tenant);
        }
    }
}
