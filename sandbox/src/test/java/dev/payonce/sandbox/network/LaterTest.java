package dev.payonce.sandbox.network;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.sandbox.store.SandboxClock;
import dev.payonce.sandbox.store.Store;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LaterTest {
    private static final long HOUR_MS = Duration.ofHours(1).toMillis();

    @Test
    void aMoveRunsTheWorkThatFallsDueInOrderAndEachAtItsOwnTime() throws IOException, InterruptedException {
        var clock = new SandboxClock(new Store(null));
        long startMs = clock.millis();
        var hoursPassed = new CopyOnWriteArrayList<Long>();
        try (var later = new Later(clock)) {
            for (int hours : List.of(5, 30, 2)) {
                later.run(hours * HOUR_MS, () -> hoursPassed.add((clock.millis() - startMs) / HOUR_MS));
            }

            later.moveClockTo(24 * HOUR_MS);

            assertThat(hoursPassed).containsExactly(2L, 5L);
        }
    }

    @Test
    void theClockNeverGoesBackNotEvenAtARestart(@TempDir Path folder) throws IOException {
        try (var store = new Store(folder)) {
            var clock = new SandboxClock(store);
            clock.moveTo(HOUR_MS);
            clock.moveTo(1);
        }
        try (var store = new Store(folder)) {
            assertThat(new SandboxClock(store).offsetMs()).isEqualTo(HOUR_MS);
        }
    }
}
