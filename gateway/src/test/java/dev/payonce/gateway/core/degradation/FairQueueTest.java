package dev.payonce.gateway.core.degradation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.infra.value.MerchantId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class FairQueueTest {
    private record Item(MerchantId merchant, int serial) {}

    private final FairQueue<Item> queue = new FairQueue<>();

    private Item add(int merchant, int serial) {
        var item = new Item(new MerchantId(merchant), serial);
        queue.reserve(item.merchant());
        queue.add(item.merchant(), item);
        return item;
    }

    @Test
    void aMerchantWithAThousandWaitingDelaysAnotherByOne() {
        IntStream.range(0, 1000).forEach(serial -> add(1, serial));
        assertThat(queue.nextPlace(new MerchantId(1))).isEqualTo(1001);
        assertThat(queue.nextPlace(new MerchantId(2))).isEqualTo(2);
        Item other = add(2, 0);

        assertThat(List.of(queue.take(), queue.take())).endsWith(other);
    }

    @Property(seed = "3", tries = 200)
    void eachLeavesOnceInItsMerchantsOrderAndNoLaterThanItsPlace(
            @ForAll @Size(max = 80) List<@IntRange(min = 1, max = 5) Integer> merchants,
            @ForAll @IntRange(min = 2, max = 9) int expiresEvery) {
        List<Item> all = IntStream.range(0, merchants.size())
                .mapToObj(i -> add(merchants.get(i), i))
                .toList();
        List<Item> expired = queue.takeAll(item -> item.serial() % expiresEvery == 0);
        Map<Item, Integer> places =
                all.stream().collect(Collectors.toMap(item -> item, item -> queue.placeOf(item.merchant(), item)));

        var served = new ArrayList<Item>();
        while (queue.hasReady()) {
            served.add(queue.take());
            assertThat(served.size()).isLessThanOrEqualTo(places.get(served.getLast()));
        }

        assertThat(Stream.concat(served.stream(), expired.stream())).containsExactlyInAnyOrderElementsOf(all);
        assertThat(queue.size()).isZero();
        served.stream()
                .collect(Collectors.groupingBy(Item::merchant))
                .values()
                .forEach(own -> assertThat(own).map(Item::serial).isSorted());
    }
}
