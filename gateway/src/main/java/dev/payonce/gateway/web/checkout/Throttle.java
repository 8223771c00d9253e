package dev.payonce.gateway.web.checkout;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;

/** Bounds how often anonymous callers may do something to one thing: a burst, then one each interval, on this node. */
final class Throttle<K> {
    private static final int MAX_KEYS = 50_000;

    /** When each key's burst is whole again. The key that was used longest ago is the first. */
    private final SequencedMap<K, Instant> restoredAt = new LinkedHashMap<>();

    private final int burst;
    private final Duration interval;

    Throttle(int burst, Duration interval) {
        this.burst = burst;
        this.interval = interval;
    }

    synchronized boolean tryTake(K key, Instant now) {
        Instant restored =
                Collections.max(List.of(now, restoredAt.getOrDefault(key, now))).plus(interval);
        if (restored.isAfter(now.plus(interval.multipliedBy(burst)))) {
            return false;
        }
        restoredAt.putLast(key, restored);
        if (restoredAt.size() > MAX_KEYS) {
            restoredAt.pollFirstEntry();
        }
        return true;
    }
}
