package dev.payonce.gateway.provider;

import java.time.Duration;

/** Admits a steady number a second, in bursts of at most one second's worth. Zero admits everything. */
final class Rate {
    private static final long BURST_NANOS = Duration.ofSeconds(1).toNanos();

    private final long intervalNanos;
    private long nextFreeNanos = System.nanoTime();

    Rate(int perSecond) {
        intervalNanos = perSecond == 0 ? 0 : BURST_NANOS / perSecond;
    }

    synchronized boolean tryTake() {
        long now = System.nanoTime();
        long ahead = Math.max(0, nextFreeNanos - now);
        if (ahead + intervalNanos > BURST_NANOS) {
            return false;
        }
        nextFreeNanos = now + ahead + intervalNanos;
        return true;
    }
}
