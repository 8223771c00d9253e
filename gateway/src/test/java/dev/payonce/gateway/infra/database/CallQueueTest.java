package dev.payonce.gateway.infra.database;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CallQueueTest {
    private final CallQueue<Integer, Boolean> queue = new CallQueue<>();

    @Test
    void aMerchantWithAThousandWaitingLeavesAnotherAPlaceInTheNextBatch() {
        IntStream.range(0, 1000).forEach(i -> add("busy", i));
        add("quiet", -1);

        assertThat(queue.take())
                .map(Call::input)
                .hasSize(CallQueue.MAX_BATCH)
                .startsWith(0, -1, 1, 2)
                .endsWith(CallQueue.MAX_BATCH - 2);
    }

    @Test
    void aMerchantThatFillsItsOwnQueueLeavesRoomForTheOthers() {
        List<Call<Integer, Boolean>> busy =
                IntStream.range(0, 40_000).mapToObj(i -> add("busy", i)).toList();

        assertThat(busy.getLast().output()).isCompletedExceptionally();
        assertThat(add("quiet", 0).output()).isNotDone();
    }

    private Call<Integer, Boolean> add(String merchant, int input) {
        var call = new Call<Integer, Boolean>(input, merchant, input);
        queue.add(call);
        return call;
    }
}
