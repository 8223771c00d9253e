package dev.payonce.gateway.infra.limit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.support.Shop;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class ConcurrencyLimitTest {
    private static final Duration PATIENT = Duration.ofMinutes(1);

    @Test
    void aTenantWithThirtyWaitingDelaysAnotherByNoMoreThanItsRunningTurn() {
        var limit = new ConcurrencyLimit("jobs", 1, PATIENT);
        var served = new CopyOnWriteArrayList<String>();
        assertThat(limit.enter("busy")).isTrue();
        List<CompletableFuture<Boolean>> calls = IntStream.rangeClosed(0, 30)
                .mapToObj(i -> i < 30 ? "busy" : "quiet")
                .map(tenant -> waiting(() -> limit.take(tenant, () -> served.add(tenant))))
                .toList();

        limit.leave("busy");

        assertThat(calls).allMatch(CompletableFuture::join);
        assertThat(served).startsWith("quiet");
    }

    @Test
    void twoTenantsCannotTakeAllOfFourTurns() {
        var limit = new ConcurrencyLimit("jobs", 4, Duration.ZERO);

        assertThat(Stream.of("a", "a", "a", "b", "b", "c", "d").filter(limit::enter))
                .containsExactly("a", "a", "b", "c");
    }

    @Test
    void pastItsOwnQueueATenantIsRefusedWithTheCauseAndAnotherStillWaits() {
        var limit = new ConcurrencyLimit("exports", 1, 1, 1, PATIENT);
        assertThat(limit.enter("busy")).isTrue();
        CompletableFuture<Boolean> own = waiting(() -> limit.take("busy", () -> true));

        assertThatThrownBy(() -> limit.take("busy", () -> true))
                .isInstanceOfSatisfying(
                        Refusal.class, refusal -> assertThat(refusal.code()).isEqualTo("busy"))
                .hasMessageContaining("Too many exports");
        CompletableFuture<Boolean> other = waiting(() -> limit.take("quiet", () -> true));
        limit.leave("busy");
        assertThat(List.of(own, other)).allMatch(CompletableFuture::join);
    }

    @Test
    void aCallerWhoGivesUpOrFailsLeavesNoTurnTaken() {
        var limit = new ConcurrencyLimit("jobs", 1, PATIENT);
        assertThat(limit.enter("a")).isTrue();
        new Deadline(Duration.ZERO, Duration.ofMillis(10))
                .run(() -> assertThat(limit.enter("b")).isFalse());
        limit.leave("a");

        assertThatThrownBy(() -> limit.take("c", () -> Integer.parseInt("x")))
                .isInstanceOf(NumberFormatException.class);

        assertThat(limit.take("d", () -> "served")).isEqualTo("served");
    }

    @Property(seed = "17", tries = 40)
    void allAreServedAndNeverMoreAtOnceThanTheLimit(
            @ForAll @IntRange(min = 1, max = 5) int atOnce,
            @ForAll @Size(min = 1, max = 60) List<@IntRange(max = 4) Integer> tenants) {
        var limit = new ConcurrencyLimit("jobs", atOnce, PATIENT);
        var running = new AtomicInteger();

        List<Integer> seen = Shop.atOnce(
                tenants.size(),
                i -> limit.take(tenants.get(i), () -> {
                    int now = running.incrementAndGet();
                    LockSupport.parkNanos(100_000);
                    running.decrementAndGet();
                    return now;
                }));

        assertThat(seen).hasSameSizeAs(tenants).allMatch(now -> now <= atOnce);
    }

    private static CompletableFuture<Boolean> waiting(Supplier<Boolean> call) {
        var result = new CompletableFuture<Boolean>();
        Thread caller = Thread.startVirtualThread(() -> result.completeAsync(call, Runnable::run));
        while (caller.getState() != Thread.State.TIMED_WAITING) {
            assertThat(result).isNotDone();
            LockSupport.parkNanos(100_000);
        }
        return result;
    }
}
