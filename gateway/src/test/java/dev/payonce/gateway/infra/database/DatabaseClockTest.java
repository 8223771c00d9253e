package dev.payonce.gateway.infra.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.support.Stage;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatabaseClockTest {
    @ParameterizedTest
    @ValueSource(ints = {-90, 0, 90})
    void aNodeTellsTheDatabasesTimeWhateverItsMachineSays(int hoursOff) {
        Database database = Stage.FIRST.areas().infra.database;
        InstantSource machine = InstantSource.offset(InstantSource.system(), Duration.ofHours(hoursOff));
        Instant before = Instant.now();

        try (var clock = new DatabaseClock(database, machine)) {
            Instant told = clock.instant();

            // It can be off by as long as its reading took, and by the part of a millisecond that it drops.
            Instant after = Instant.now();
            Duration slack = Duration.between(before, after).plusMillis(1);
            assertThat(told).isBetween(before.minus(slack), after.plus(slack));
        }
    }
}
