package dev.payonce.gateway.infra.limit;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ThrottleTest {
    private final Throttle<String> throttle = new Throttle<>(new Rate(3, Duration.ofSeconds(2)));

    @Test
    void withNoLimitNobodyIsRefusedHoweverCallersInterleave() {
        var none = new Throttle<String>(Rate.perSecond(0));

        assertThat(IntStream.range(0, 200_000)
                        .parallel()
                        .filter(_ -> !none.tryTake("channel"))
                        .count())
                .isZero();
    }

    @Test
    void aKeyGetsItsBurstThenOneAnIntervalAndNeverSavesUpMore() {
        assertThat(taken("a", 0)).isEqualTo(3);
        assertThat(taken("b", 0)).isEqualTo(3);
        assertThat(taken("a", 1)).isZero();
        assertThat(taken("a", 2)).isEqualTo(1);
        assertThat(taken("a", 3600)).isEqualTo(3);
    }

    private long taken(String key, int second) {
        return IntStream.range(0, 10)
                .filter(_ -> throttle.tryTake(key, Instant.ofEpochSecond(second)))
                .count();
    }
}
