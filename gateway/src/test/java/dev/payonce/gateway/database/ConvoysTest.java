package dev.payonce.gateway.database;

import static dev.payonce.gateway.support.Shop.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.gateway.value.Refusal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ConvoysTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final CompletableFuture<Boolean> firstMayEnd = new CompletableFuture<>();
    private final List<List<Integer>> served = new CopyOnWriteArrayList<>();

    @Test
    void thoseWhoWaitGoTogetherUpToTheLimitAndEachGetsItsOwnAnswer() {
        List<CompletableFuture<Integer>> answers = queue(convoys(PATIENCE), 1, 2, 3, 3, 4, 5);
        firstMayEnd.complete(true);

        assertThat(answers).map(CompletableFuture::join).containsExactly(60, 30, 20, 20, 15, 12);
        assertThat(served).containsExactly(List.of(1), List.of(2, 3), List.of(4, 5));
    }

    @Test
    void oneThatFailsDoesNotFailItsCompany() {
        List<CompletableFuture<Integer>> answers = queue(convoys(PATIENCE), 1, 2, 0, 3);
        firstMayEnd.complete(true);

        assertThatThrownBy(answers.get(2)::join).hasCauseInstanceOf(ArithmeticException.class);
        assertThat(List.of(answers.get(1).join(), answers.get(3).join())).containsExactly(30, 20);
        assertThat(served).contains(List.of(2, 0, 3));
    }

    @Test
    void oneThatIsShedIsNotTakenAlongLater() {
        Convoys<Integer, Integer> convoys = convoys(Duration.ZERO);
        CompletableFuture<Integer> first = queue(convoys, 1).getFirst();
        assertThatThrownBy(() -> convoys.call(2)).isInstanceOf(Refusal.class);
        firstMayEnd.complete(true);
        first.join();

        assertThat(convoys.call(3)).isEqualTo(20);
        assertThat(served).containsExactly(List.of(1), List.of(3));
    }

    private Convoys<Integer, Integer> convoys(Duration patience) {
        return new Convoys<>(new Turns(1, patience, "divisions"), 3, this::divide);
    }

    private Map<Integer, Integer> divide(List<Integer> divisors) {
        served.add(divisors);
        firstMayEnd.join();
        return divisors.stream().collect(Collectors.toMap(divisor -> divisor, divisor -> 60 / divisor));
    }

    /** Each is at work or waiting before the next calls. */
    private static List<CompletableFuture<Integer>> queue(Convoys<Integer, Integer> convoys, Integer... inputs) {
        return Stream.of(inputs)
                .map(input -> {
                    var answer = new CompletableFuture<Integer>();
                    Thread caller = Thread.startVirtualThread(
                            () -> answer.completeAsync(() -> convoys.call(input), Runnable::run));
                    eventually(
                            () -> assertThat(caller.getState()).isIn(Thread.State.WAITING, Thread.State.TIMED_WAITING));
                    return answer;
                })
                .toList();
    }
}
