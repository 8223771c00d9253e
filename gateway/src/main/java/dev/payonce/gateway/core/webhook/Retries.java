package dev.payonce.gateway.core.webhook;

import java.time.Duration;
import java.util.Optional;

/** When to try an endpoint again: after half as long as it has been failing, for three days. */
final class Retries {
    private static final Duration SHORTEST = Duration.ofSeconds(1);
    private static final Duration LONGEST = Duration.ofHours(1);
    private static final Duration GIVE_UP_AFTER = Duration.ofDays(3);

    private Retries() {}

    static Optional<Duration> after(Duration failingFor) {
        return failingFor.compareTo(GIVE_UP_AFTER) >= 0
                ? Optional.empty()
                : Optional.of(Duration.ofMillis(
                        Math.clamp(failingFor.toMillis() / 2, SHORTEST.toMillis(), LONGEST.toMillis())));
    }
}
