package dev.payonce.gateway.infra.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class LookBackTest {
    private final LookBack lookBack = new LookBack(nanos(0));

    @Test
    void betweenFullLooksOnlyTheRecentPastIsRead() {
        assertThat(nextAction(0, 1, true)).isEqualTo(LookBack.FULL);
        assertThat(nextAction(100, 1, true)).hasMillis(1100);
        assertThat(nextAction(200, 1, false)).hasMillis(1100);
        assertThat(nextAction(300, 1, true)).hasMillis(1200);
        assertThat(nextAction(1000, 1, true)).isEqualTo(LookBack.FULL);
    }

    @Test
    void aFullLookGoesOnUntilItHasClearedWhatItFinds() {
        assertThat(List.of(nextAction(0, 1, false), nextAction(10, 1, true))).containsOnly(LookBack.FULL);
        assertThat(nextAction(20, 1, true)).hasMillis(1010);
    }

    @Test
    void aFullLookThatIsSlowOrFailsIsPutOff() {
        nextAction(0, 500, true);
        assertThat(nextAction(9999, 1, true)).isNotEqualTo(LookBack.FULL);
        assertThat(lookBack.at(nanos(10_000))).isEqualTo(LookBack.FULL);
        assertThat(nextAction(12_000, 1, true)).hasMillis(3001);
    }

    private Duration nextAction(long atMillis, long tookMillis, boolean clear) {
        Duration reach = lookBack.at(nanos(atMillis));
        lookBack.answered(nanos(atMillis), nanos(atMillis + tookMillis), clear);
        return reach;
    }

    private static long nanos(long millis) {
        return TimeUnit.MILLISECONDS.toNanos(millis);
    }
}
