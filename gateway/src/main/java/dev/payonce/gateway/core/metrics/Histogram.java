package dev.payonce.gateway.core.metrics;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import dev.payonce.gateway.infra.schema.SchemaName;
import java.time.Duration;
import java.util.Arrays;

/** How long something took, in fixed buckets, so that the times of any nodes and periods add up. Not thread-safe. */
@JsonAutoDetect(fieldVisibility = Visibility.ANY)
final class Histogram {
    private static final long[] BOUNDS_MS = {
        1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 75, 100, 150, 200, 300, 400, 600, 800, 1000, 1100, 1200, 1500, 2000, 3000,
        5000, 7500, 10_000, 15_000
    };

    /**
     * How long something took. A percentile is its bucket's upper bound, so it errs on the slow side.
     *
     * @param count How many were timed.
     * @param budgetMs The time allowed for one, in milliseconds.
     * @param overBudget How many took longer than that.
     * @param p50Ms The median, in milliseconds.
     * @param p95Ms The 95th percentile, in milliseconds.
     * @param p99Ms The 99th percentile, in milliseconds.
     * @param maxMs The longest, in milliseconds.
     */
    @SchemaName("Times")
    record Summary(long count, long budgetMs, long overBudget, long p50Ms, long p95Ms, long p99Ms, long maxMs) {}

    // None is final, since they are read back from JSON.
    private long[] buckets = new long[BOUNDS_MS.length + 1];
    private long budgetMs;
    private long overBudget;
    private long maxMs;

    void add(Duration took, Duration budget) {
        long tookMs = Math.ceilDiv(took.toNanos(), 1_000_000);
        int found = Arrays.binarySearch(BOUNDS_MS, tookMs);
        buckets[found < 0 ? -found - 1 : found]++;
        budgetMs = Math.max(budgetMs, budget.toMillis());
        overBudget += took.compareTo(budget) > 0 ? 1 : 0;
        maxMs = Math.max(maxMs, tookMs);
    }

    void add(Histogram other) {
        Arrays.setAll(buckets, i -> buckets[i] + other.buckets[i]);
        budgetMs = Math.max(budgetMs, other.budgetMs);
        overBudget += other.overBudget;
        maxMs = Math.max(maxMs, other.maxMs);
    }

    long count() {
        return Arrays.stream(buckets).sum();
    }

    Summary summary() {
        return new Summary(count(), budgetMs, overBudget, percentileMs(50), percentileMs(95), percentileMs(99), maxMs);
    }

    private long percentileMs(int percent) {
        long left = Math.ceilDiv(count() * percent, 100);
        for (int i = 0; i < BOUNDS_MS.length; i++) {
            left -= buckets[i];
            if (left <= 0) {
                return Math.min(BOUNDS_MS[i], maxMs);
            }
        }
        return maxMs;
    }
}
