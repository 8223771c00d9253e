package dev.payonce.gateway.infra.value;

import java.time.Duration;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Time limits that are nearly always cancelled. A virtual thread's own timed wait wakes the JDK's timer thread twice, to
 * set it and to cancel it, which on the payment path cost a tenth of the CPU.
 */
public final class Timers {
    private static final long TICK_MS = 50;
    private static final ScheduledThreadPoolExecutor CLOCK = new ScheduledThreadPoolExecutor(
            1, Thread.ofPlatform().daemon().name("timers").factory());

    static {
        CLOCK.setRemoveOnCancelPolicy(true);
        // The thread is woken only for a task that is first in line. With this one there, longer limits never are.
        var _ = CLOCK.scheduleWithFixedDelay(() -> {}, TICK_MS, TICK_MS, TimeUnit.MILLISECONDS);
    }

    /** Closing it cancels it. */
    public interface Timer extends AutoCloseable {
        @Override
        void close();
    }

    private Timers() {}

    /** {@code action} must not block. */
    public static Timer after(Duration delay, Runnable action) {
        ScheduledFuture<?> task = CLOCK.schedule(action, delay.toNanos(), TimeUnit.NANOSECONDS);
        return () -> task.cancel(false);
    }
}
