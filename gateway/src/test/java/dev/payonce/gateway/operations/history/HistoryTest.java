package dev.payonce.gateway.operations.history;

import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.MovableStage;
import dev.payonce.gateway.support.Shop;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class HistoryTest {
    @Test
    void oldPayloadsTriesAndTracesGoWhileNumbersEvidenceAndEntriesStay() {
        try (var stage = new MovableStage();
                var shop = new Shop(stage.first, WECHAT)) {
            stage.fetchNoBills();
            String payCode = shop.payersCode(WECHAT, "pay");
            shop.pay("old", "pay_code", payCode).expect(201);
            shop.await("old", "paid");
            for (String refundNo : List.of("r1", "r2")) {
                shop.refund(refundNo, "old", 100).expect(201);
                shop.awaitRefund(refundNo, "succeeded");
            }
            stage.jump(Duration.ofDays(2));
            shop.paid("new", WECHAT);
            eventually(() -> assertThat(counts(shop, "delivery WHERE delivered AND", "request_trace WHERE"))
                    .containsExactly(4, 2));
            List<Integer> kept = counts(shop, "evidence WHERE", "ledger_entry WHERE", "event WHERE");

            stage.jump(Duration.ofDays(89));

            assertThat(counts(
                            shop,
                            "event WHERE payload > '' AND",
                            "delivery WHERE delivered AND",
                            "request_trace WHERE"))
                    .containsExactly(1, 1, 1);
            assertThat(counts(shop, "evidence WHERE", "ledger_entry WHERE", "event WHERE"))
                    .isEqualTo(kept);
            assertThat(shop.pay("old", "pay_code", payCode).expect(200).get("status"))
                    .isEqualTo("paid");
            shop.refund("r1", "old", 100).expect(200);
            assertThat(shop.evidence("old")).contains("answer succeeded succeeded");
            Answer events = shop.api.get("/v1/events?order_no=old").expect(200);
            assertThat(events.list("data"))
                    .hasSize(3)
                    .allMatch(event -> event.at("/payload/data").isNull());
            assertThat(shop.api
                            .post("/v1/events/" + events.get("/data/0/id") + "/replay", Map.of())
                            .expect(409)
                            .get("code"))
                    .isEqualTo("event_pruned");

            shop.areas.core.switches.set(Shop.AUTHOR, History.DAYS, shop.id, 35L);
            stage.jump(Duration.ofDays(1));
            assertThat(counts(shop, "event WHERE payload > '' AND", "request_trace WHERE"))
                    .containsExactly(0, 0);
        }
    }

    @Test
    void anEventThatAnEndpointHasYetToTakeIsKeptAndHoldsUpNoOther() {
        try (var stage = new MovableStage();
                var shop = new Shop(stage.first)) {
            sql(shop, """
                    INSERT INTO event SELECT %1$s, 'evt_0' || lpad(n::text, 4, '0'), 'test', 'test#' || n, '{}', '2020-01-01'
                    FROM generate_series(1, 450) n;
                    INSERT INTO due_work VALUES (%1$s, 'webhook/evt_00007/ep/9999999999999', 'ep', business_now() + interval '1 year');
                    INSERT INTO alert (merchant_id, kind, subject, id, detail, raised_at, resolved_at) VALUES
                        (%1$s, 'webhook_abandoned', 'evt_00008/ep', 'alt_%1$s_8', '', now(), NULL),
                        (%1$s, 'webhook_abandoned', 'evt_00009/ep', 'alt_%1$s_9', '', now(), now())""");

            stage.jump(Duration.ofDays(1));

            assertThat(counts(
                            shop,
                            "event WHERE payload > '' AND",
                            "event WHERE payload > '' AND id IN ('evt_00007', 'evt_00008') AND"))
                    .containsExactly(2, 2);
            sql(
                    shop,
                    "DELETE FROM alert WHERE merchant_id = %1$s; DELETE FROM due_work WHERE merchant_id = %1$s AND lane = 'ep'");
        }
    }

    @Test
    void itRunsNextAtFourInBeijing() {
        assertThat(History.nextRun(Instant.parse("2027-03-01T19:59:59Z"))).isEqualTo("2027-03-01T20:00:00Z");
        assertThat(History.nextRun(Instant.parse("2027-03-01T20:00:00Z"))).isEqualTo("2027-03-02T20:00:00Z");
    }

    private static void sql(Shop shop, String statements) {
        shop.areas.infra.database.with(handle -> handle.execute(statements.formatted(shop.id)));
    }

    private static List<Integer> counts(Shop shop, String... tablesWhere) {
        return Stream.of(tablesWhere)
                .map(from -> shop.areas.infra.database.with(
                        handle -> handle.select("SELECT count(*) FROM " + from + " merchant_id = " + shop.id)
                                .mapTo(Integer.class)
                                .one()))
                .toList();
    }
}
