package dev.payonce.gateway.infra.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.infra.value.MerchantId;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PerKeyLimitTest {
    private final PerKeyLimit lanes = new PerKeyLimit();

    @Test
    void aBurstWaitsItsTurnAndHoldsUpNoOtherLane() {
        IntStream.range(0, 100).forEach(n -> assertThat(queue("busy", n)).isTrue());
        IntStream.range(0, PerKeyLimit.PER_LANE)
                .forEach(n -> assertThat(admitted("busy")).contains((long) n));
        assertThat(admitted("busy")).isEmpty();

        queue("other", 7);
        assertThat(admitted("other")).contains(7L);

        lanes.leave("busy");
        assertThat(admitted("busy")).contains((long) PerKeyLimit.PER_LANE);
        assertThat(admitted("busy")).isEmpty();
    }

    @Test
    void whatWaitsInMemoryIsBoundedForEachLaneAndInAll() {
        assertThat(IntStream.range(0, 5000).filter(n -> queue("busy", n)).count())
                .isEqualTo(1024);
        assertThat(IntStream.range(0, 5000).filter(n -> queue("lane" + n, n)).count())
                .isEqualTo(4096 - 1024);
    }

    private boolean queue(String lane, long number) {
        return lanes.tryQueue(
                new PerKeyLimit.Queued(Job.of(new MerchantId(1), lane, "test", number), () -> {}, number));
    }

    private Optional<Long> admitted(String lane) {
        return lanes.admit(lane).map(PerKeyLimit.Queued::sinceNanos);
    }
}
