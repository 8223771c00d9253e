package dev.payonce.gateway.infra.job;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Bounds the jobs running in each lane, so that one slow provider or endpoint cannot starve the others. */
final class PerKeyLimit {
    static final int PER_LANE = 64;
    private static final int CROWDED_TOTAL = 2048;
    private static final int PER_LANE_WHEN_CROWDED = 2;

    private static final int QUEUED_PER_LANE = 1024;
    private static final int QUEUED_TOTAL = 4096;

    /** A job that this node claimed at {@code sinceNanos}, and that waits in memory for room in its lane. */
    record Queued(Job job, Runnable task, long sinceNanos) {}

    private final Map<String, Deque<Queued>> queues = new HashMap<>();
    private int queued;
    private final Map<String, Integer> running = new HashMap<>();
    private int total;

    synchronized boolean tryEnter(String lane) {
        if (running.getOrDefault(lane, 0) >= limit()) {
            return false;
        }
        running.merge(lane, 1, Integer::sum);
        total++;
        return true;
    }

    /** False if too many are waiting already. */
    synchronized boolean tryQueue(Queued next) {
        Deque<Queued> queue = queues.get(next.job().lane());
        if (queued >= QUEUED_TOTAL || (queue != null && queue.size() >= QUEUED_PER_LANE)) {
            return false;
        }
        queued++;
        return queues.computeIfAbsent(next.job().lane(), _ -> new ArrayDeque<>())
                .add(next);
    }

    /** The lane's longest-waiting job, which has now entered it, if there is one and there is room. */
    synchronized Optional<Queued> admit(String lane) {
        Deque<Queued> queue = queues.get(lane);
        if (queue == null || !tryEnter(lane)) {
            return Optional.empty();
        }
        queued--;
        if (queue.size() == 1) {
            queues.remove(lane);
        }
        return Optional.of(queue.removeFirst());
    }

    /** Returns true as a busy lane falls to half full, which is when to claim more for it. */
    synchronized boolean leave(String lane) {
        total--;
        Integer left = running.computeIfPresent(lane, (_, count) -> count == 1 ? null : count - 1);
        return left != null && left == PER_LANE / 2;
    }

    private int limit() {
        return total < CROWDED_TOTAL ? PER_LANE : PER_LANE_WHEN_CROWDED;
    }
}
