package dev.payonce.gateway.infra.database;

import static dev.payonce.gateway.support.Shop.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.gateway.infra.limit.ConcurrencyLimit;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BatchRunnerTest {
    private static final int NOT_SERVED = -1;
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final CompletableFuture<Boolean> firstMayEnd = new CompletableFuture<>();
    private final List<List<Integer>> served = new CopyOnWriteArrayList<>();

    @Test
    void thoseWhoWaitGoTogetherUpToTheLimitAndEachGetsItsOwnAnswer() {
        List<CompletableFuture<Integer>> answers = queue(batchRunner(PATIENCE), 1, 2, 3, 3, 4, 5);
        firstMayEnd.complete(true);

        assertThat(answers).map(CompletableFuture::join).containsExactly(60, 30, 20, 20, 15, 12);
        assertThat(served).containsExactly(List.of(1), List.of(2, 3), List.of(4, 5));
    }

    @Test
    void aBatchThatFailsLeavesEachToTryAlone() {
        List<CompletableFuture<Integer>> answers = queue(batchRunner(PATIENCE), 1, 2, 0, 3);

        firstMayEnd.complete(true);

        assertThat(answers).map(CompletableFuture::join).containsExactly(60, NOT_SERVED, NOT_SERVED, NOT_SERVED);
    }

    @Test
    void oneThatIsShedIsNotTakenAlongLater() {
        BatchRunner<Integer, Integer> batchRunner = batchRunner(Duration.ZERO);
        CompletableFuture<Integer> first = queue(batchRunner, 1).getFirst();
        assertThatThrownBy(() -> batchRunner.call(2)).isInstanceOf(Refusal.class);
        firstMayEnd.complete(true);
        first.join();

        assertThat(batchRunner.call(3)).contains(20);
        assertThat(served).containsExactly(List.of(1), List.of(3));
    }

    private BatchRunner<Integer, Integer> batchRunner(Duration patience) {
        return new BatchRunner<>(new ConcurrencyLimit("divisions", 1, patience), 3, this::divide);
    }

    private Map<Integer, Integer> divide(List<Integer> divisors) {
        served.add(divisors);
        firstMayEnd.join();
        return divisors.stream().collect(Collectors.toMap(divisor -> divisor, divisor -> 60 / divisor));
    }

    /** Each is at work or waiting before the next calls. */
    private static List<CompletableFuture<Integer>> queue(
            BatchRunner<Integer, Integer> batchRunner, Integer... inputs) {
        return Stream.of(inputs)
                .map(input -> {
                    var answer = new CompletableFuture<Integer>();
                    Thread caller = Thread.startVirtualThread(() ->
                            answer.completeAsync(() -> batchRunner.call(input).orElse(NOT_SERVED), Runnable::run));
                    eventually(
                            () -> assertThat(caller.getState()).isIn(Thread.State.WAITING, Thread.State.TIMED_WAITING));
                    return answer;
                })
                .toList();
    }
}
