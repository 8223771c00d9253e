package dev.payonce.gateway.infra.job;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * How far into the past a poll must read. While a backup or an audit holds a snapshot, every job that is over stays in
 * the index, so most polls read only what has fallen due since the queue was last clear. A job that was committed long
 * after its due time is found by a full poll, which is made less often the longer it takes.
 */
final class PollWindow {
    static final Duration FULL = Duration.ofDays(100 * 365);

    private static final Duration OVERLAP = Duration.ofSeconds(1);
    private static final Duration FULL_EVERY = Duration.ofSeconds(1);
    private static final Duration AFTER_NO_ANSWER = Duration.ofSeconds(10);
    private static final int REST_PER_WORK = 20;

    private long clearNanos;
    private long nextFullNanos;
    private boolean full;

    PollWindow(long nowNanos) {
        clearNanos = nowNanos;
        nextFullNanos = nowNanos;
    }

    Duration at(long nowNanos) {
        full = nowNanos - nextFullNanos >= 0;
        if (!full) {
            return Duration.ofMillis(TimeUnit.NANOSECONDS.toMillis(nowNanos - clearNanos))
                    .plus(OVERLAP);
        }
        nextFullNanos = nowNanos + AFTER_NO_ANSWER.toNanos();
        return FULL;
    }

    /** Makes the next poll a full one. */
    void widen(long nowNanos) {
        nextFullNanos = nowNanos;
    }

    /** {@code clear} says that everything in reach has been claimed or set aside. Until then, the reach is kept. */
    void answered(long startNanos, long answeredNanos, boolean clear) {
        if (clear) {
            clearNanos = startNanos;
        }
        if (full && !clear) {
            nextFullNanos = startNanos;
        } else if (full) {
            nextFullNanos = startNanos + Math.max(FULL_EVERY.toNanos(), REST_PER_WORK * (answeredNanos - startNanos));
        }
    }
}
