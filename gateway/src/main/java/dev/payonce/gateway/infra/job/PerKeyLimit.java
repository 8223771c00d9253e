package dev.payonce.gateway.infra.job;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Bounds the running jobs of each key, so that one slow provider or endpoint cannot starve the others. */
final class PerKeyLimit {
    static final int PER_KEY = 64;
    private static final int CROWDED_TOTAL = 2048;
    private static final int PER_KEY_WHEN_CROWDED = 2;

    private static final int QUEUED_PER_KEY = 1024;
    private static final int QUEUED_TOTAL = 4096;

    /** A job that this node claimed at {@code sinceNanos}, and that waits in memory until its key is below the limit. */
    record Queued(Job job, Runnable task, long sinceNanos) {}

    private final Map<String, Deque<Queued>> queues = new HashMap<>();
    private int queued;
    private final Map<String, Integer> running = new HashMap<>();
    private int total;

    synchronized boolean tryEnter(String limitKey) {
        if (running.getOrDefault(limitKey, 0) >= limit()) {
            return false;
        }
        running.merge(limitKey, 1, Integer::sum);
        total++;
        return true;
    }

    /** False if too many are waiting already. */
    synchronized boolean tryQueue(Queued next) {
        Deque<Queued> queue = queues.get(next.job().limitKey());
        if (queued >= QUEUED_TOTAL || (queue != null && queue.size() >= QUEUED_PER_KEY)) {
            return false;
        }
        queued++;
        return queues.computeIfAbsent(next.job().limitKey(), _ -> new ArrayDeque<>())
                .add(next);
    }

    /** The key's longest-waiting job, which now counts as running, if there is one and there is room. */
    synchronized Optional<Queued> admit(String limitKey) {
        Deque<Queued> queue = queues.get(limitKey);
        if (queue == null || !tryEnter(limitKey)) {
            return Optional.empty();
        }
        queued--;
        if (queue.size() == 1) {
            queues.remove(limitKey);
        }
        return Optional.of(queue.removeFirst());
    }

    /** Returns true as a busy key falls to half of its limit, which is when to claim more for it. */
    synchronized boolean leave(String limitKey) {
        total--;
        Integer left = running.computeIfPresent(limitKey, (_, count) -> count == 1 ? null : count - 1);
        return left != null && left == PER_KEY / 2;
    }

    synchronized boolean isIdle() {
        return total == 0 && queued == 0;
    }

    private int limit() {
        return total < CROWDED_TOTAL ? PER_KEY : PER_KEY_WHEN_CROWDED;
    }
}
