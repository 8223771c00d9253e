package dev.payonce.sandbox.network;

import dev.payonce.sandbox.store.SandboxClock;
import java.time.Duration;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Work that happens after a delay on the sandbox's clock, each piece on its own virtual thread, until the sandbox closes. */
public final class Later implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Later.class.getName());
    private static final int MAX_PENDING = 100_000;

    /** A callback that nobody acknowledges is repeated for a long time, so a move of the clock waits only this long. */
    private static final Duration LONGEST_WAIT_FOR_ONE = Duration.ofSeconds(2);

    private static final Duration LONGEST_WAIT_FOR_ALL = Duration.ofSeconds(5);

    private record Task(long dueAtMs, Semaphore clockMoved, CountDownLatch done) {}

    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final Semaphore room = new Semaphore(MAX_PENDING);
    private final Set<Task> pending = ConcurrentHashMap.newKeySet();
    private final SandboxClock clock;

    public Later(SandboxClock clock) {
        this.clock = clock;
    }

    public void run(long afterMs, Runnable work) {
        runAt(clock.millis() + afterMs, work);
    }

    void runAt(long dueAtMs, Runnable work) {
        if (!room.tryAcquire()) {
            LOG.log(System.Logger.Level.WARNING, "Dropped delayed work: {0} pieces are already waiting", MAX_PENDING);
            return;
        }
        var task = new Task(dueAtMs, new Semaphore(0), new CountDownLatch(1));
        pending.add(task);
        try {
            threads.execute(() -> {
                try {
                    awaitTime(task);
                    work.run();
                } catch (InterruptedException _) {
                    // The sandbox is closing.
                } finally {
                    end(task);
                }
            });
        } catch (RejectedExecutionException _) {
            end(task);
        }
    }

    private void awaitTime(Task task) throws InterruptedException {
        while (clock.millis() < task.dueAtMs()) {
            var _ = task.clockMoved().tryAcquire(task.dueAtMs() - clock.millis(), TimeUnit.MILLISECONDS);
        }
    }

    private void end(Task task) {
        pending.remove(task);
        task.done().countDown();
        room.release();
    }

    /**
     * Moves the clock, and stops on the way at the time of each piece of work. So a payer who types a PIN in 3 s still
     * pays an order that expires in a minute, when the clock moves by an hour.
     */
    public synchronized void moveClockTo(long offsetMs) throws InterruptedException {
        if (offsetMs <= clock.offsetMs()) {
            return;
        }
        long deadlineNanos = System.nanoTime() + LONGEST_WAIT_FOR_ALL.toNanos();
        for (Optional<Task> next = firstDue(offsetMs);
                next.isPresent() && System.nanoTime() - deadlineNanos < 0;
                next = firstDue(offsetMs)) {
            Task task = next.get();
            clock.moveTo(Math.min(offsetMs, task.dueAtMs() - System.currentTimeMillis()));
            task.clockMoved().release();
            var _ = task.done().await(LONGEST_WAIT_FOR_ONE.toMillis(), TimeUnit.MILLISECONDS);
            pending.remove(task);
        }
        clock.moveTo(offsetMs);
        pending.forEach(task -> task.clockMoved().release());
    }

    private Optional<Task> firstDue(long offsetMs) {
        long untilMs = System.currentTimeMillis() + offsetMs;
        return pending.stream().filter(task -> task.dueAtMs() <= untilMs).min(Comparator.comparingLong(Task::dueAtMs));
    }

    /** Waits in real time, as a slow line does. False if the wait was cut short because the sandbox is closing. */
    public static boolean pause(long ms) {
        try {
            if (ms > 0) {
                Thread.sleep(ms);
            }
            return true;
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
        threads.close();
    }
}
