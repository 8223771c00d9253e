package dev.payonce.gateway.infra.job;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class PollWindowTest {
    private final PollWindow window = new PollWindow(nanos(0));

    @Test
    void betweenFullPollsOnlyTheRecentPastIsRead() {
        assertThat(poll(0, 1, true)).isEqualTo(PollWindow.FULL);
        assertThat(poll(100, 1, true)).hasMillis(1100);
        assertThat(poll(200, 1, false)).hasMillis(1100);
        assertThat(poll(300, 1, true)).hasMillis(1200);
        assertThat(poll(1000, 1, true)).isEqualTo(PollWindow.FULL);
    }

    @Test
    void aFullPollGoesOnUntilItHasClearedWhatItFinds() {
        assertThat(List.of(poll(0, 1, false), poll(10, 1, true))).containsOnly(PollWindow.FULL);
        assertThat(poll(20, 1, true)).hasMillis(1010);
    }

    @Test
    void aFullPollThatIsSlowOrFailsIsPutOff() {
        poll(0, 500, true);
        assertThat(poll(9999, 1, true)).isNotEqualTo(PollWindow.FULL);
        assertThat(window.at(nanos(10_000))).isEqualTo(PollWindow.FULL);
        assertThat(poll(12_000, 1, true)).hasMillis(3001);
    }

    private Duration poll(long atMillis, long tookMillis, boolean clear) {
        Duration reach = window.at(nanos(atMillis));
        window.answered(nanos(atMillis), nanos(atMillis + tookMillis), clear);
        return reach;
    }

    private static long nanos(long millis) {
        return TimeUnit.MILLISECONDS.toNanos(millis);
    }
}
