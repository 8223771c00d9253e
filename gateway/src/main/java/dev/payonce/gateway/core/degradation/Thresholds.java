package dev.payonce.gateway.core.degradation;

import dev.payonce.gateway.infra.value.Refusal;
import java.util.stream.IntStream;

/**
 * When the controller climbs. It comes down only once everything is below half of these.
 *
 * @param crowd how many payments a node must have waiting for their slowness to count. A burst, a cold start or a fixed
 *     number of tills stays below it, however slow the machine
 * @param latencyMs how long a payment may take from its arrival to its send before it is slow
 * @param refusedPercent the share of payments that find the queue full
 * @param unknownPercent the share of the median merchant's sends that learn nothing
 * @param climbSeconds how long a strain must last, for each step up to the queue
 * @param closeSeconds how long the queue must stall before new payments are paused
 * @param calmSeconds how long every node must be calm, for each step down
 */
record Thresholds(
        int crowd,
        int latencyMs,
        int refusedPercent,
        int unknownPercent,
        int climbSeconds,
        int closeSeconds,
        int calmSeconds) {
    static final Thresholds USUAL = new Thresholds(800, 600, 10, 50, 2, 30, 10);

    Thresholds {
        if (IntStream.of(crowd, latencyMs, refusedPercent, unknownPercent, climbSeconds)
                .anyMatch(n -> n < 1)) {
            throw Refusal.invalid("value", "must hold only numbers above zero");
        }
        if (refusedPercent > 100 || unknownPercent > 100) {
            throw Refusal.invalid("value", "must hold no percentage above 100");
        }
        if (climbSeconds > closeSeconds || climbSeconds > calmSeconds) {
            throw Refusal.invalid("value", "must have climb_seconds at most close_seconds and calm_seconds");
        }
    }
}
