package dev.payonce.gateway.core.webhook;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RetriesTest {
    @Test
    void pausesGrowFromASecondToAnHourAndEndAfterThreeDays() {
        var pauses = new ArrayList<Duration>();
        Duration failingFor = Duration.ZERO;
        for (Optional<Duration> pause = Retries.after(failingFor);
                pause.isPresent() && pauses.size() < 1000;
                pause = Retries.after(failingFor)) {
            pauses.add(pause.get());
            failingFor = failingFor.plus(pause.get());
        }

        assertThat(pauses)
                .isSorted()
                .startsWith(Duration.ofSeconds(1))
                .endsWith(Duration.ofHours(1))
                .hasSizeBetween(72, 100);
        assertThat(failingFor).isBetween(Duration.ofHours(72), Duration.ofHours(73));
    }

    @Test
    void aClockThatWentBackStillRetries() {
        assertThat(Retries.after(Duration.ofMinutes(-5))).contains(Duration.ofSeconds(1));
    }
}
