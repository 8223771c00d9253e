package dev.payonce.gateway.operations.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.app.Areas;
import dev.payonce.gateway.core.webhook.Event;
import dev.payonce.gateway.core.webhook.EventType;
import dev.payonce.gateway.infra.value.Beijing;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** These services run no jobs, so the summing is as far behind as each test leaves it. */
class TotalsTest {
    private final Instant midnight = Beijing.start(Beijing.date(Instant.now()));
    private final Instant noon = midnight.plus(Duration.ofHours(12));
    private final Instant dayBefore = noon.minus(Duration.ofDays(1));

    @AutoClose
    private final Areas areas =
            new Areas(Stage.newDatabase(), Stage.masterKey(), URI.create("http://127.0.0.1"), Stage.LOOPBACK);

    @Test
    void todayIsCountedWholeHoweverManyEarlierEventsAreStillToBeSummed() {
        MerchantId busy = merchant("Busy");
        MerchantId small = merchant("Small");
        MerchantId idle = merchant("Idle");
        paid(busy, 2500, midnight.minusMillis(1));
        paid(busy, 30, midnight);
        paid(small, 2, midnight.plusSeconds(1));
        paid(idle, 1, dayBefore);

        areas.operations.totals.startAll(dayBefore);
        areas.operations.totals.startAll(dayBefore);

        var whole = new Totals.Days(
                noon, List.of(new Totals.Sum(Totals.Grain.DAY, midnight, "payment.paid", null, "CNY", 32, 3200)));
        assertThat(summing()).containsExactly(busy.value(), small.value());
        assertThat(today()).isEqualTo(whole);
        for (int added : List.of(2000, 530, 0)) {
            assertThat(areas.operations.totals.tally(busy, noon)).isEqualTo(added);
            assertThat(today()).isEqualTo(whole);
        }

        Instant rush = midnight.plusSeconds(2);
        paid(small, 2000, rush);
        assertThat(today().countedTo()).isEqualTo(rush);
    }

    private MerchantId merchant(String name) {
        return areas.core.merchants.create(Shop.AUTHOR, name).id();
    }

    private void paid(MerchantId merchant, int count, Instant at) {
        List<Event> events = IntStream.range(0, count)
                .mapToObj(_ -> new EventType<>("payment.paid")
                        .of(merchant, "tea", at, Map.of("currency", "CNY", "amount", 100)))
                .toList();
        areas.infra.database.with(handle -> handle.createUpdate(
                        "INSERT INTO event SELECT :merchant, id, 'payment.paid', 'tea', :payload, :at FROM unnest(:ids) id")
                .bind("merchant", merchant.value())
                .bind("payload", events.getFirst().payload())
                .bind("at", at)
                .bindArray("ids", String.class, events.stream().map(Event::id).toList())
                .execute());
    }

    private List<Long> summing() {
        return areas.infra.database.with(
                handle -> handle.select("SELECT merchant_id FROM due_work WHERE lane = 'tally' ORDER BY merchant_id")
                        .mapTo(Long.class)
                        .list());
    }

    private Totals.Days today() {
        return areas.infra.database.glance(handle -> Totals.daysAfter(handle, dayBefore, noon));
    }
}
