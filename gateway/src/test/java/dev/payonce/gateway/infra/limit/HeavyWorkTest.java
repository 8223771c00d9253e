package dev.payonce.gateway.infra.limit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.payonce.gateway.support.Shop;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class HeavyWorkTest {
    @Test
    void workThatNeverWaitsLeavesTheVirtualThreadsRunning() throws InterruptedException {
        int many = 2 * Runtime.getRuntime().availableProcessors();
        var spinning = new CountDownLatch(many);
        var over = new AtomicBoolean();
        for (int i = 0; i < many; i++) {
            Thread.startVirtualThread(() -> HeavyWork.run(() -> {
                spinning.countDown();
                while (!over.get()) {
                    Thread.onSpinWait();
                }
                return true;
            }));
        }
        try {
            assertThat(spinning.await(40, TimeUnit.SECONDS)).isTrue();
            assertThat(Thread.startVirtualThread(() -> {}).join(Duration.ofSeconds(40)))
                    .isTrue();
        } finally {
            over.set(true);
        }
    }

    @Test
    void itWorksForTheSameRequesterAndThrowsWhatTheWorkThrew() {
        var requester = new Requester("tenant", "key");

        List<Throwable> thrown = Shop.atOnce(1, _ -> {
            requester.makeCurrent();
            return catchThrowable(() -> HeavyWork.run(() -> {
                throw new IOException(Requester.current().credential());
            }));
        });

        assertThat(thrown.getFirst()).isExactlyInstanceOf(IOException.class).hasMessage("key");
    }
}
