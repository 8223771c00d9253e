package dev.payonce.gateway.infra.limit;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.SequencedMap;

/** Holds each key to a rate, on this node. */
public final class Throttle<K> {
    private static final int MAX_KEYS = 50_000;

    /** The key that was used longest ago is the first. */
    private final SequencedMap<K, Instant> restoredAt = new LinkedHashMap<>();

    private final Rate rate;

    public Throttle(Rate rate) {
        this.rate = rate;
    }

    /** Goes by the time that has passed, so setting the machine's clock back stops nobody. */
    public boolean tryTake(K key) {
        return tryTake(key, rate);
    }

    /** For a key whose rate is its own, and may change. */
    public synchronized boolean tryTake(K key, Rate own) {
        // The time is read under the lock, or a caller who was overtaken would seem to be early.
        return tryTake(key, own, elapsed());
    }

    /** Undoes a {@link #tryTake} whose work did not happen. */
    public synchronized void giveBack(K key, Rate own) {
        restoredAt.computeIfPresent(key, (_, restored) -> restored.minus(own.interval()));
    }

    /** Whether {@link #tryTake} would refuse. It is for a limit that counts only failures, and bars every try. */
    public synchronized boolean isSpent(K key) {
        Instant restored = restoredAt.get(key);
        return restored != null && rate.delay(restored, elapsed()).isPositive();
    }

    private static Instant elapsed() {
        return Instant.EPOCH.plusNanos(System.nanoTime());
    }

    boolean tryTake(K key, Instant now) {
        return tryTake(key, rate, now);
    }

    private synchronized boolean tryTake(K key, Rate own, Instant now) {
        Instant restored = restoredAt.getOrDefault(key, now);
        if (own.delay(restored, now).isPositive()) {
            return false;
        }
        restoredAt.putLast(key, (restored.isAfter(now) ? restored : now).plus(own.interval()));
        if (restoredAt.size() > MAX_KEYS) {
            restoredAt.pollFirstEntry();
        }
        return true;
    }
}
