package dev.payonce.gateway.infra.limit;

import java.time.Duration;
import java.time.Instant;

/**
 * A burst, and then one each interval. The whole state of a limit is one time, {@code restoredAt}, at which its burst is
 * whole again, so it can be kept in memory or in a row.
 */
public record Rate(int burst, Duration interval) {
    /** In bursts of at most one second's worth. Zero admits everything. */
    public static Rate perSecond(int count) {
        return count == 0
                ? new Rate(1, Duration.ZERO)
                : new Rate(count, Duration.ofSeconds(1).dividedBy(count));
    }

    /** How long until there is room for one more. It is zero or less if there is room now. */
    public Duration delay(Instant restoredAt, Instant now) {
        return Duration.between(now, restoredAt).minus(interval.multipliedBy(burst - 1));
    }
}
