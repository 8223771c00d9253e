package dev.payonce.gateway.core.degradation;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.atOnce;
import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.Shop.payCode;
import static dev.payonce.gateway.support.TestProviders.ALIPAY;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class LevelsTest {
    @AutoClose
    private static final Post POST = new Post();

    @AfterEach
    void backToNormal() {
        POST.backToNormal();
    }

    @Test
    void noStepCanBeSkippedEitherWay() {
        assertThat(POST.put("degradation", 2).expect(422).get("code")).isEqualTo("step_skipped");
        POST.walkTo(4);
        POST.put("degradation", 5).expect(400);
        POST.put("degradation", 0).expect(422);

        Answer degradation = POST.admin.get("/v1/admin/retreat").expect(200);
        assertThat(degradation.get("level")).isEqualTo("4");
        assertThat(degradation.get("held_by")).startsWith("key ");
        eventually(
                () -> assertThat(POST.admin.get("/v1/admin/alerts?kind=retreat").get("/data/0/detail"))
                        .contains("level 4", "Friday night"));
    }

    @Test
    void stepOneStopsVouchersAndStillReplaysThem() {
        try (var shop = new Shop(POST.node, WECHAT)) {
            Map<String, Object> voucher =
                    fields("code", "TEA-FOR-TWO", "amount", 500, "currency", "CNY", "max_uses", 9);
            Map<String, Object> redemption = fields("redemption_no", "first", "code", "TEA-FOR-TWO");
            var api = new Http(
                    shop.api.base(),
                    shop.areas
                            .core
                            .keys
                            .create(
                                    Shop.AUTHOR,
                                    shop.id,
                                    "all",
                                    EnumSet.complementOf(EnumSet.copyOf(Scope.INSTALLATION)),
                                    false)
                            .key());
            api.post("/v1/vouchers", voucher).expect(201);
            api.post("/v1/redemptions", redemption).expect(201);
            POST.walkTo(1);

            assertShed(
                    api.post("/v1/redemptions", fields("redemption_no", "next", "code", "TEA-FOR-TWO")),
                    "marketing_paused");
            assertShed(
                    api.post("/v1/vouchers", fields("code", "TEA-FOR-ONE", "amount", 1, "currency", "CNY")),
                    "marketing_paused");
            assertShed(shop.pay("cheaper", "voucher_code", "TEA-FOR-TWO"), "marketing_paused");
            api.post("/v1/vouchers", voucher).expect(200);
            api.post("/v1/redemptions", redemption).expect(200);
            shop.paid("cheaper", WECHAT, "amount", 5_000_000);
        }
    }

    @Test
    void stepTwoTurnsAwayLargeAndOffUsPaymentsByEachMerchantsOwnRules() {
        try (var shop = new Shop(POST.node, WECHAT, ALIPAY);
                var other = new Shop(POST.node, ALIPAY)) {
            POST.put(shop, "main_channels", fields("providers", List.of())).expect(400);
            POST.put(shop, "main_channels", fields("providers", List.of("wechat")))
                    .expect(200);
            POST.put(shop, "large_amount", 2000).expect(200);
            POST.walkTo(2);

            assertShed(shop.pay("large", "amount", 2001, "pay_code", payCode(WECHAT, "pay")), "large_amount_paused");
            assertShed(shop.pay("off-us", "pay_code", payCode(ALIPAY, "pay")), "channel_paused");
            assertShed(other.pay("large", "amount", 100_001), "large_amount_paused");
            shop.paid("small", WECHAT, "amount", 2000);
            other.paid("theirs", ALIPAY, "amount", 100_000);

            assertThat(shop.api.all("/v1/payments?limit=9")).hasSize(1);
            assertThat(shop.kept()).isEqualTo(2000);
            assertThat(shop.api.get("/v1/service-level").text())
                    .isEqualTo("{\"level\":2,\"large_amount\":2000,\"main_channels\":[\"wechat\"]}");
        }
    }

    @Test
    void stepThreeTellsEachItsPlaceAndFailsUnsentWhatCannotGoInTime() {
        try (var crowded = POST.patientShop();
                var quiet = POST.patientShop();
                var hasty = new Shop(POST.node, WECHAT)) {
            List<Answer> answers = POST.jam(crowded, 100);
            assertThat(answers)
                    .filteredOn(answer -> answer.status() != 201)
                    .isNotEmpty()
                    .allSatisfy(answer -> assertShed(answer, "queue_full"));
            assertThat(answers)
                    .filteredOn(answer -> answer.status() == 201)
                    .hasSizeGreaterThanOrEqualTo(PaymentQueue.SHORTEST)
                    .allSatisfy(answer -> {
                        assertThat(answer.get("status")).isEqualTo("accepted");
                        assertThat(answer.get("/queue/expected_wait_ms")).isEqualTo(answer.get("/queue/place") + "000");
                    });

            Answer fair = quiet.pay("fair", "pay_code", payCode(WECHAT, "pay")).expect(201);
            assertThat(fair.get("/queue/place")).isIn("1", "2");

            // This shop's pay codes are good for three seconds, in which a line of three shops cannot send them all.
            atOnce(20, i -> hasty.pay("hasty-" + i, "pay_code", payCode(WECHAT, "pay")));
            eventually(() ->
                    assertThat(hasty.api.all("/v1/payments?status=failed")).isNotEmpty());
            POST.backToNormal();
            eventually(() ->
                    assertThat(hasty.api.all("/v1/payments?status=accepted")).isEmpty());

            String late = hasty.api
                    .all("/v1/payments?status=failed")
                    .getFirst()
                    .required("order_no")
                    .asString();
            assertThat(hasty.payment(late).get("failure_code")).isEqualTo("NOT_SENT_IN_TIME");
            assertThat(hasty.trades(WECHAT)).hasSameSizeAs(hasty.api.all("/v1/payments?status=paid"));
            hasty.awaitEvents(late, "payment.failed");
            hasty.paid(late, WECHAT);
            assertThat(quiet.await("fair", "paid").json().has("queue")).isFalse();
        }
    }

    @Test
    void aQueuedPaymentIsNotSentOnceItsCallerHasGoneOrHasClosedIt() {
        try (var shop = POST.patientShop()) {
            POST.jam(shop, 28);
            List<String> codes = List.of(payCode(WECHAT, "pay"), payCode(WECHAT, "pay"));
            byte[] sale =
                    Json.write(Shop.sale("gone", "pay_code", codes.get(0))).getBytes(UTF_8);
            shop.pay("closed", "pay_code", codes.get(1)).expect(201);
            assertThat(shop.payment("closed").get("/queue/place")).isNotNull();
            shop.api.post("/v1/payments/closed/close", "").expect(202);
            shop.api
                    .send("POST", "/v1/payments", sale, "PayOnce-Timeout-Ms", "2500")
                    .expect(201);

            Answer gone = shop.await("gone", "failed");
            POST.backToNormal();

            assertThat(gone.get("failure_code")).isEqualTo("NOT_SENT_IN_TIME");
            assertThat(shop.log("gone").list("evidence")).hasSize(1);
            eventually(() -> assertThat(shop.evidence("closed")).contains("answer not_sent reversing"));
            assertThat(shop.trades(WECHAT))
                    .isNotEmpty()
                    .noneMatch(
                            trade -> codes.contains(trade.required("pay_code").asString()));
        }
    }

    @Test
    void withTheEntranceClosedEverythingAlreadyBegunGoesOnAtEveryNode() {
        try (var second = Stage.Node.start(POST.jdbcUrl, Stage.LOOPBACK, _ -> _ -> {});
                var shop = new Shop(POST.node, WECHAT)) {
            Map<String, Object> sale = Shop.sale("paid", "amount", 200_000, "pay_code", payCode(WECHAT, "pay"));
            shop.api.post("/v1/payments", sale).expect(201);
            shop.await("paid", "paid");
            Answer qr = shop.qr("scanned", WECHAT);
            shop.pay("reversed", "pay_code", payCode(WECHAT, "never_confirms")).expect(201);
            for (int level = 1; level <= 4; level++) {
                POST.walkTo(level);
                assertThat(shop.api.post("/v1/payments", sale).expect(200).get("status"))
                        .isEqualTo("paid");
            }

            assertShed(shop.pay("new", "pay_code", payCode(WECHAT, "pay")), "entrance_closed");
            eventually(() -> assertThat(shop.at(second).get("/v1/service-level").get("level"))
                    .isEqualTo("4"));
            assertShed(shop.at(second).post("/v1/payments", Shop.sale("new")), "entrance_closed");
            shop.api.get("/v1/payments/new").expect(404);
            shop.pay("paid", "amount", 1).expect(422);

            Shop.scan(qr).expect(200);
            shop.refund("back", "paid", 200_000).expect(201);
            shop.awaitEvents("paid", "payment.paid", "refund.succeeded");
            shop.awaitEvents("scanned", "payment.paid");
            shop.awaitEvents("reversed", "payment.failed");
            assertThat(shop.kept()).isEqualTo(1850);
        }
    }

    @Test
    void aMerchantOverItsRateIsRefusedAloneAndItsRepeatsStillReplay() {
        try (var greedy = new Shop(POST.node);
                var modest = new Shop(POST.node)) {
            POST.put(greedy, "payments_per_second", 1).expect(200);
            POST.put(greedy, "reads_per_second", 1).expect(200);
            greedy.pay("first").expect(201);

            List<Answer> payments = atOnce(60, i -> greedy.pay("more-" + i));
            greedy.pay("first").expect(200);
            List<Answer> reads = atOnce(60, _ -> greedy.api.get("/v1/payments/first"));

            assertThat(payments).map(Answer::status).containsOnly(201, 429);
            assertThat(reads).map(Answer::status).containsOnly(200, 429);
            assertThat(atOnce(60, i -> modest.pay("sale-" + i).status())).containsOnly(201);
        }
    }

    @Test
    void aBurstOfHundredsWithHungCallsAmongThemTurnsNobodyAway() {
        try (var shop = POST.patientShop()) {
            long version = POST.node
                    .areas()
                    .core
                    .switches
                    .view(DegradationSwitches.LEVEL, null)
                    .version();
            List<String> codes = IntStream.range(0, 250)
                    .mapToObj(
                            i -> i % 5 == 0 ? payCode(WECHAT, "charge_then_hang") : "13" + (1_000_000_000_000_000L + i))
                    .toList();

            List<Answer> answers = atOnce(codes.size(), i -> shop.pay("burst-" + i, "pay_code", codes.get(i)));

            assertThat(answers)
                    .anyMatch(answer -> answer.status() == 201)
                    .filteredOn(answer -> answer.status() == 429 || answer.status() == 503)
                    .isEmpty();
            assertThat(POST.node
                            .areas()
                            .core
                            .switches
                            .view(DegradationSwitches.LEVEL, null)
                            .version())
                    .isEqualTo(version);
        }
    }

    private static void assertShed(Answer answer, String code) {
        assertThat(answer.expect(503).get("code")).isEqualTo(code);
        assertThat(answer.headers().firstValue("Retry-After")).isPresent();
    }
}
