package dev.payonce.gateway.infra.job;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.infra.value.MerchantId;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PerKeyLimitTest {
    private final PerKeyLimit limit = new PerKeyLimit();

    @Test
    void aBurstWaitsItsTurnAndHoldsUpNoOtherKey() {
        IntStream.range(0, 100).forEach(n -> assertThat(queue("busy", n)).isTrue());
        IntStream.range(0, PerKeyLimit.PER_KEY)
                .forEach(n -> assertThat(admitted("busy")).contains((long) n));
        assertThat(admitted("busy")).isEmpty();

        queue("other", 7);
        assertThat(admitted("other")).contains(7L);

        limit.leave("busy");
        assertThat(admitted("busy")).contains((long) PerKeyLimit.PER_KEY);
        assertThat(admitted("busy")).isEmpty();
    }

    @Test
    void whatWaitsInMemoryIsBoundedForEachKeyAndInAll() {
        assertThat(IntStream.range(0, 5000).filter(n -> queue("busy", n)).count())
                .isEqualTo(1024);
        assertThat(IntStream.range(0, 5000).filter(n -> queue("key" + n, n)).count())
                .isEqualTo(4096 - 1024);
    }

    private boolean queue(String limitKey, long number) {
        return limit.tryQueue(
                new PerKeyLimit.Queued(Job.of(new MerchantId(1), limitKey, "test", number), () -> {}, number));
    }

    private Optional<Long> admitted(String limitKey) {
        return limit.admit(limitKey).map(PerKeyLimit.Queued::sinceNanos);
    }
}
