package dev.payonce.gateway.providers.channel;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/**
 * Whether a channel is answering, as this node sees it. A run of calls that learnt nothing makes it unhealthy, and one
 * that learnt something heals it. While nobody uses it, a harmless probe does the trying, so that no payer has to.
 */
final class Health {
    private static final int FAILURES_IN_A_ROW = 5;
    private static final Duration PROBE_EVERY = Duration.ofSeconds(2);

    private final AtomicInteger failures = new AtomicInteger();
    private final AtomicBoolean probing = new AtomicBoolean();

    boolean good() {
        return failures.get() < FAILURES_IN_A_ROW;
    }

    void observe(boolean answered) {
        failures.updateAndGet(count -> answered ? 0 : Math.min(count + 1, FAILURES_IN_A_ROW));
    }

    /** Runs the probe in the background, unless one ran a moment ago. */
    void probe(Supplier<Boolean> works) {
        if (probing.compareAndSet(false, true)) {
            Thread.startVirtualThread(() -> {
                try {
                    observe(works.get());
                    LockSupport.parkNanos(PROBE_EVERY.toNanos());
                } finally {
                    probing.set(false);
                }
            });
        }
    }
}
