package dev.payonce.gateway.core.webhook;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class SlowEndpointsTest {
    private final SlowEndpoints silences = new SlowEndpoints();

    @Test
    void aSilentEndpointIsTriedOnceAtATimeUntilItAnswers() {
        assertThat(triesBeside("a", ended(true, 9))).isTrue();
        assertThat(triesBeside("a", ended(false, 0))).isTrue();
        assertThat(triesBeside("a", ended(false, 10))).isTrue();

        assertThat(triesBeside("b", ended(true, 0))).isTrue();
        assertThat(triesBeside("a", ended(false, 10))).isFalse();
        assertThat(triesBeside("a", ended(true, 0))).isFalse();

        assertThat(triesBeside("a", ended(true, 0))).isTrue();
    }

    /** Whether a second try is made while one that ends so is under way. */
    private boolean triesBeside(String endpoint, Delivery ending) {
        var second = new AtomicBoolean();
        assertThat(silences.tryUnlessBusy(endpoint, () -> {
                    second.set(silences.tryUnlessBusy(endpoint, () -> ending).isPresent());
                    return ending;
                }))
                .contains(ending);
        return second.get();
    }

    private static Delivery ended(boolean delivered, int afterSeconds) {
        return new Delivery("evt", "ep", Instant.EPOCH, Instant.EPOCH.plusSeconds(afterSeconds), delivered, "");
    }
}
