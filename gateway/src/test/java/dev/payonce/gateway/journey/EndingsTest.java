package dev.payonce.gateway.journey;

import static dev.payonce.gateway.support.Shop.atOnce;
import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.Shop.payCode;
import static dev.payonce.gateway.support.Shop.scan;
import static dev.payonce.gateway.support.TestProviders.ALIPAY;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.EveryProvider;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import tools.jackson.databind.JsonNode;

/** Reversal, close and expiry: an order ends only on the provider's word, and no money is kept by accident. */
@Audited
@Execution(ExecutionMode.CONCURRENT)
class EndingsTest {
    @EveryProvider
    void notFoundIsAskedAgainAndReversedBeforeItFails(Provider provider) {
        try (var shop = new Shop(provider)) {
            assertThat(shop.pay("tea", "pay_code", payCode(provider, "lost_request"))
                            .get("status"))
                    .isEqualTo("accepted");

            shop.await("tea", "failed");

            assertThat(shop.evidence("tea"))
                    .containsSubsequence(
                            "query not_found open", "query not_found reversing", "reversal not_found failed");
        }
    }

    @EveryProvider
    void aRequestThatLandsAfterItsPaymentFailedIsReturned(Provider provider) {
        try (var shop = new Shop(provider)) {
            shop.pay("tea", "pay_code", payCode(provider, "late_request", "after_ms", 12_000));
            shop.await("tea", "failed");

            eventually(() -> assertThat(shop.payment("tea").get("/attempts/0/amount_returned"))
                    .isEqualTo("1850"));

            assertThat(shop.payment("tea").get("status")).isEqualTo("failed");
            assertThat(shop.kept()).isZero();
            shop.awaitEvents("tea", "payment.failed");
        }
    }

    @EveryProvider
    void aPayerWhoConfirmsJustBeforeTheReversalGetsTheMoneyBack(Provider provider) {
        try (var shop = new Shop(provider)) {
            shop.pay("tea", "pay_code", payCode(provider, "pays_before_reversal"));

            shop.await("tea", "failed");

            JsonNode trade = shop.trades(provider).getFirst();
            assertThat(trade.required("charged").asInt()).isEqualTo(1850);
            assertThat(trade.required("returned").asInt()).isEqualTo(1850);
            shop.awaitEvents("tea", "payment.failed");
        }
    }

    @EveryProvider
    void aFailingReversalIsRepeatedWithThePaymentOpenAndAPersonAlerted(Provider provider) {
        try (var shop = new Shop(provider)) {
            shop.fault(provider, "reverse", "drop", -1);
            shop.pay("tea", "pay_code", payCode(provider, "never_confirms"));

            eventually(() -> assertThat(shop.evidence("tea"))
                    .filteredOn("reversal unknown reversing"::equals)
                    .hasSizeGreaterThan(2));
            assertThat(shop.payment("tea").get("status")).isEqualTo("accepted");
            assertThat(shop.alerts()).containsExactly(Alert.Kind.REVERSAL_FAILED);

            shop.clearFaults(provider);
            shop.await("tea", "failed");
            shop.awaitCleared(Alert.Kind.REVERSAL_FAILED);
        }
    }

    @EveryProvider
    void aChargeThatCannotBeReversedIsRefundedInstead(Provider provider) {
        try (var shop = new Shop(provider)) {
            shop.fault(provider, "reverse", "refused", -1);
            shop.pay("tea", "pay_code", payCode(provider, "needs_pin", "after_ms", 6000));
            shop.api.post("/v1/payments/tea/close", "").expect(202);

            shop.await("tea", "closed");

            eventually(() -> assertThat(shop.payment("tea").get("/attempts/0/amount_returned"))
                    .isEqualTo("1850"));
            assertThat(shop.kept()).isZero();
        }
    }

    @EveryProvider
    void closingAsksTheProviderFirstAndReturnsMoneyThatComesAnyway(Provider provider) {
        try (var shop = new Shop(provider)) {
            Answer shown = shop.qr("tea", provider);
            shop.fault(provider, "any", "drop", -1);
            assertThat(shop.api.post("/v1/payments/tea/close", "").expect(202).get("qr_code"))
                    .isNull();
            shop.clearFaults(provider);
            shop.await("tea", "closed");

            scan(shown, "force", true).expect(200);

            eventually(() -> assertThat(shop.payment("tea").get("/attempts/0/amount_returned"))
                    .isEqualTo("1850"));
            assertThat(shop.api.post("/v1/payments/tea/close", "").expect(200).get("status"))
                    .isEqualTo("closed");
            assertThat(shop.kept()).isZero();
            shop.awaitEvents("tea", "payment.closed");
        }
    }

    @EveryProvider
    void aPayerWhoGotThereFirstBeatsTheClose(Provider provider) {
        try (var shop = new Shop(provider)) {
            scan(shop.qr("tea", provider), "callback", "lost").expect(200);

            assertThat(shop.api.post("/v1/payments/tea/close", "").status()).isIn(202, 409);

            shop.await("tea", "paid");
            shop.api.post("/v1/payments/tea/close", "").expect(409);
            assertThat(shop.kept()).isEqualTo(1850);
        }
    }

    @EveryProvider
    void anUnpaidQrCodeExpires(Provider provider) {
        try (var shop = new Shop(provider)) {
            shop.qr("tea", provider, "expires_at", Instant.now().plusSeconds(5).toString());

            shop.await("tea", "closed");

            assertThat(shop.pay("tea", "pay_code", payCode(provider, "pay"))
                            .expect(409)
                            .get("code"))
                    .isEqualTo("order_closed");
            shop.awaitEvents("tea", "payment.closed");
        }
    }

    @Test
    void aCheckoutThatNobodyOpensExpiresOrIsClosed() {
        try (var shop = new Shop(WECHAT)) {
            shop.pay("left", "expires_at", Instant.now().plusSeconds(3).toString())
                    .expect(201);
            shop.pay("cancelled").expect(201);

            assertThat(shop.api
                            .post("/v1/payments/cancelled/close", "")
                            .expect(200)
                            .get("status"))
                    .isEqualTo("closed");
            shop.await("left", "closed");
            shop.awaitEvents("left", "payment.closed");
        }
    }

    @Test
    void closingAFailedOrderLeavesItFailedAndTakesNoNewCode() {
        try (var shop = new Shop(WECHAT)) {
            shop.pay("tea", "pay_code", payCode(WECHAT, "decline"));
            assertThat(shop.await("tea", "failed").get("failure_code")).isEqualTo("NOTENOUGH");

            assertThat(shop.api.post("/v1/payments/tea/close", "").expect(200).get("status"))
                    .isEqualTo("failed");

            shop.pay("tea", "pay_code", payCode(WECHAT, "pay")).expect(409);
            eventually(() ->
                    assertThat(shop.payment("tea").get("/attempts/0/state")).isEqualTo("reversed"));
        }
    }

    @EveryProvider
    void anOrderPaidThroughTwoWalletsKeepsOneAndReturnsTheOther(Provider first) {
        Provider second = first == WECHAT ? ALIPAY : WECHAT;
        try (var shop = new Shop(first, second)) {
            shop.pay("tea", "pay_code", payCode(first, "late_request", "after_ms", 12_000));
            shop.await("tea", "failed");
            shop.paid("tea", second);

            eventually(() -> assertThat(shop.payment("tea").get("/attempts/0/amount_returned"))
                    .isEqualTo("1850"));

            Answer payment = shop.await("tea", "paid");
            assertThat(payment.get("provider")).isEqualTo(second.name());
            assertThat(payment.get("amount_refunded")).isEqualTo("0");
            assertThat(shop.kept()).isEqualTo(1850);
            shop.awaitEvents("tea", "payment.failed", "payment.paid");
        }
    }

    @Test
    void aCallerWaitingOnAnotherNodeIsTold() {
        try (var shop = new Shop(WECHAT)) {
            Answer shown = shop.qr("tea", WECHAT);

            List<Answer> answers = atOnce(3, i -> switch (i) {
                case 0 -> shop.at(Stage.FIRST).get("/v1/payments/tea?wait=50");
                case 1 -> shop.at(Stage.SECOND).get("/v1/payments/tea?wait=50");
                default -> scan(shown, "behaviour", "needs_pin", "after_ms", 1000);
            });

            assertThat(answers.subList(0, 2))
                    .extracting(answer -> answer.get("status"))
                    .containsOnly("paid");
        }
    }
}
