package dev.payonce.gateway.core.alert;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiskSpaceTest {
    @ParameterizedTest
    @CsvSource({"1, 20, true", "2, 20, false", "9, 2000, true", "10, 2000, false", "0, 0, false"})
    void aDiskIsFillingWhenLittleIsFreeBothInShareAndInSize(long freeGb, long totalGb, boolean filling) {
        assertThat(DiskSpace.alert("database", freeGb * 1_000_000_000, totalGb * 1_000_000_000, Instant.EPOCH)
                        .isPresent())
                .isEqualTo(filling);
    }
}
