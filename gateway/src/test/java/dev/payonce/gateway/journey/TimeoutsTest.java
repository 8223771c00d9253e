package dev.payonce.gateway.journey;

import static dev.payonce.gateway.support.TestProviders.ALIPAY;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.support.EveryProvider;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.MovableStage;
import dev.payonce.gateway.support.Shop;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.ResourceLock;
import tools.jackson.databind.JsonNode;

/** The endings that time brings: reversal, expiry, and the return of money that comes after them. */
@Execution(ExecutionMode.CONCURRENT)
@ResourceLock("the clock of TimeoutsTest")
class TimeoutsTest {
    @AutoClose
    private static final MovableStage STAGE = new MovableStage();

    @EveryProvider
    void notFoundIsAskedAgainAndReversedBeforeItFails(Provider provider) {
        try (var shop = new Shop(STAGE.first, provider)) {
            assertThat(shop.pay("tea", "pay_code", shop.payersCode(provider, "lost_request"))
                            .get("status"))
                    .isEqualTo("accepted");

            advanceUntil(shop, "tea", "failed");

            assertThat(shop.evidence("tea"))
                    .containsSubsequence(
                            "query not_found open", "query not_found reversing", "reversal not_found failed");
        }
    }

    @EveryProvider
    void aRequestThatLandsAfterItsPaymentFailedIsReturned(Provider provider) {
        try (var shop = new Shop(STAGE.first, provider)) {
            shop.pay("tea", "pay_code", shop.payersCode(provider, "late_request", "after_ms", 12_000));
            advanceUntil(shop, "tea", "failed");

            STAGE.advanceUntil(() -> assertThat(shop.payment("tea").get("/attempts/0/amount_returned"))
                    .isEqualTo("1850"));

            assertThat(shop.payment("tea").get("status")).isEqualTo("failed");
            assertThat(shop.kept()).isZero();
            shop.awaitEvents("tea", "payment.failed");
        }
    }

    @EveryProvider
    void aPayerWhoConfirmsJustBeforeTheReversalGetsTheMoneyBack(Provider provider) {
        try (var shop = new Shop(STAGE.first, provider)) {
            shop.pay("tea", "pay_code", shop.payersCode(provider, "pays_before_reversal"));

            advanceUntil(shop, "tea", "failed");

            JsonNode trade = shop.trades(provider).getFirst();
            assertThat(trade.required("charged").asInt()).isEqualTo(1850);
            assertThat(trade.required("returned").asInt()).isEqualTo(1850);
            shop.awaitEvents("tea", "payment.failed");
        }
    }

    @EveryProvider
    void aFailingReversalIsRepeatedWithThePaymentOpenAndAPersonAlerted(Provider provider) {
        try (var shop = new Shop(STAGE.first, provider)) {
            shop.fault(provider, "reverse", "drop", -1);
            shop.pay("tea", "pay_code", shop.payersCode(provider, "never_confirms"));

            STAGE.advanceUntil(() -> assertThat(shop.evidence("tea"))
                    .filteredOn("reversal unknown reversing"::equals)
                    .hasSizeGreaterThan(2));
            assertThat(shop.payment("tea").get("status")).isEqualTo("accepted");
            assertThat(shop.alerts()).containsExactly(Alert.Kind.REVERSAL_FAILED);

            shop.clearFaults(provider);
            advanceUntil(shop, "tea", "failed");
            STAGE.advance(Duration.ofSeconds(15));
            assertThat(shop.isCleared(Alert.Kind.REVERSAL_FAILED)).isTrue();
        }
    }

    @EveryProvider
    void aChargeThatCannotBeReversedIsRefundedInstead(Provider provider) {
        try (var shop = new Shop(STAGE.first, provider)) {
            shop.fault(provider, "reverse", "refused", -1);
            shop.pay("tea", "pay_code", shop.payersCode(provider, "needs_pin", "after_ms", 6000));
            shop.api.post("/v1/payments/tea/close", "").expect(202);

            advanceUntil(shop, "tea", "closed");

            STAGE.advanceUntil(() -> assertThat(shop.payment("tea").get("/attempts/0/amount_returned"))
                    .isEqualTo("1850"));
            assertThat(shop.kept()).isZero();
        }
    }

    @EveryProvider
    void anUnpaidQrCodeExpires(Provider provider) {
        try (var shop = new Shop(STAGE.first, provider)) {
            shop.qr("tea", provider, "expires_at", STAGE.in(Duration.ofMinutes(10)));
            STAGE.jump(Duration.ofMinutes(8));
            assertThat(shop.payment("tea").get("status")).isEqualTo("accepted");
            STAGE.jump(Duration.ofMinutes(2));

            advanceUntil(shop, "tea", "closed");

            assertThat(shop.pay("tea", "pay_code", shop.payersCode(provider, "pay"))
                            .expect(409)
                            .get("code"))
                    .isEqualTo("order_closed");
            shop.awaitEvents("tea", "payment.closed");
        }
    }

    @Test
    void aCheckoutThatNobodyOpensExpiresOrIsClosed() {
        try (var shop = new Shop(STAGE.first, WECHAT)) {
            shop.pay("left", "expires_at", STAGE.in(Duration.ofMinutes(10))).expect(201);
            shop.pay("cancelled").expect(201);

            assertThat(shop.api
                            .post("/v1/payments/cancelled/close", "")
                            .expect(200)
                            .get("status"))
                    .isEqualTo("closed");
            STAGE.jump(Duration.ofMinutes(10));
            advanceUntil(shop, "left", "closed");
            shop.awaitEvents("left", "payment.closed");
        }
    }

    @EveryProvider
    void anOrderPaidThroughTwoWalletsKeepsOneAndReturnsTheOther(Provider first) {
        Provider second = first.equals(WECHAT) ? ALIPAY : WECHAT;
        try (var shop = new Shop(STAGE.first, first, second)) {
            shop.pay("tea", "pay_code", shop.payersCode(first, "late_request", "after_ms", 12_000));
            advanceUntil(shop, "tea", "failed");
            shop.paid("tea", second);

            STAGE.advanceUntil(() -> assertThat(shop.payment("tea").get("/attempts/0/amount_returned"))
                    .isEqualTo("1850"));

            Answer payment = shop.await("tea", "paid");
            assertThat(payment.get("provider")).isEqualTo(second.name());
            assertThat(payment.get("amount_refunded")).isEqualTo("0");
            assertThat(shop.kept()).isEqualTo(1850);
            shop.awaitEvents("tea", "payment.failed", "payment.paid");
        }
    }

    private static void advanceUntil(Shop shop, String orderNo, String status) {
        STAGE.advanceUntil(() -> assertThat(shop.payment(orderNo).get("status"))
                .as(() -> shop.log(orderNo).text())
                .isEqualTo(status));
    }
}
