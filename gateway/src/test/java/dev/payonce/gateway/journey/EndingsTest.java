package dev.payonce.gateway.journey;

import static dev.payonce.gateway.support.Shop.atOnce;
import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.Shop.payCode;
import static dev.payonce.gateway.support.Shop.scan;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.EveryProvider;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Closing: an order ends only on the provider's word, and no money is kept by accident. */
@Audited
@Execution(ExecutionMode.CONCURRENT)
class EndingsTest {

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
