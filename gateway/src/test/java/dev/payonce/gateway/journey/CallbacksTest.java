package dev.payonce.gateway.journey;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.Shop.scan;
import static dev.payonce.gateway.support.Stage.SANDBOX;
import static dev.payonce.gateway.support.TestProviders.ALIPAY;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.EveryProvider;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Callbacks early, late, repeated, forged and wrong. Where queries are dropped, a callback is the only source. */
@Audited
@Execution(ExecutionMode.CONCURRENT)
class CallbacksTest {
    @EveryProvider
    void aRepeatedCallbackAlonePaysOnce(Provider provider) {
        try (var shop = new Shop(provider)) {
            shop.fault(provider, "query", "drop", -1);
            Answer shown = shop.qr("tea", provider);

            scan(shown, "callback", "repeated").expect(200);

            shop.await("tea", "paid");
            assertThat(callBack(shown, null).get("acknowledged")).isEqualTo("true");
            eventually(() -> assertThat(shop.evidence("tea"))
                    .filteredOn("callback succeeded succeeded"::equals)
                    .hasSize(4));
            shop.awaitEvents("tea", "payment.paid");
        }
    }

    @EveryProvider
    void aCallbackBeforeTheCallsOwnAnswerHasOneEffect(Provider provider) {
        try (var shop = new Shop(provider)) {
            shop.fault(provider, "query", "drop", -1);
            shop.fault(provider, "callback", "early", 1);

            shop.pay("tea", "provider", provider.name()).expect(201);

            shop.await("tea", "paid");
            eventually(() -> assertThat(shop.evidence("tea"))
                    .containsSubsequence("callback succeeded succeeded", "answer waiting succeeded"));
            shop.awaitEvents("tea", "payment.paid");
        }
    }

    @EveryProvider
    void aFailureAfterSuccessIsKeptAndChangesNothing(Provider provider) {
        try (var shop = new Shop(provider)) {
            scan(shop.qr("tea", provider)).expect(200);
            Answer paid = shop.await("tea", "paid");

            assertThat(callBack(paid, "failed").get("acknowledged")).isEqualTo("true");

            assertThat(shop.evidence("tea")).anyMatch(item -> item.matches("callback (?!succeeded)\\w+ succeeded"));
            assertThat(shop.payment("tea").json()).isEqualTo(paid.json());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "WECHAT, wrong_amount", "WECHAT, wrong_payee", "WECHAT, wrong_attach",
        "ALIPAY, wrong_amount", "ALIPAY, wrong_payee", "ALIPAY, wrong_attach",
        "UNIONPAY, wrong_amount", "UNIONPAY, wrong_payee", "UNIONPAY, wrong_attach"
    })
    void aWellSignedCallbackAboutSomethingElseIsADiscrepancy(Provider provider, String wrong) {
        try (var shop = new Shop(provider)) {
            shop.fault(provider, "query", "drop", -1);

            scan(shop.qr("tea", provider), "callback", wrong).expect(200);

            eventually(() -> assertThat(shop.alerts()).containsExactly(Alert.Kind.DISCREPANCY));
            assertThat(shop.payment("tea").get("status")).isEqualTo("accepted");
            assertThat(shop.log("tea").list("evidence")).anyMatch(item -> item.hasNonNull("discrepancy"));
            shop.clearFaults(provider);
            shop.await("tea", "paid");
        }
    }

    @EveryProvider
    void aWronglySignedCallbackIsRefusedAndItsGoodCopyCounts(Provider provider) {
        try (var shop = new Shop(provider)) {
            shop.fault(provider, "query", "drop", -1);

            scan(shop.qr("tea", provider), "callback", "probe").expect(200);

            shop.await("tea", "paid");
            assertThat(shop.trades(provider).getFirst().at("/calls/callback").asInt())
                    .isEqualTo(2);
            assertThat(shop.evidence("tea"))
                    .filteredOn(item -> item.startsWith("callback"))
                    .hasSize(1);
        }
    }

    @EveryProvider
    void aCouponDoesNotMakeAPaymentShort(Provider provider) {
        try (var shop = new Shop(provider)) {
            shop.fault(provider, "query", "drop", -1);

            scan(shop.qr("tea", provider), "behaviour", "coupon").expect(200);

            shop.await("tea", "paid");
            assertThat(shop.alerts()).isEmpty();
        }
    }

    @EveryProvider
    void aStatusThatNobodyHasSeenIsKeptAndSettlesNothing(Provider provider) {
        try (var shop = new Shop(provider)) {
            shop.fault(provider, "query", "drop", -1);
            Answer shown = shop.qr("tea", provider);
            scan(shown, "callback", "lost").expect(200);

            assertThat(callBack(shown, "unknown_status").get("acknowledged")).isEqualTo("true");

            assertThat(shop.evidence("tea")).contains("callback unknown open");
            assertThat(shop.payment("tea").get("status")).isEqualTo("accepted");
            callBack(shown, null);
            shop.await("tea", "paid");
        }
    }

    @ParameterizedTest
    @CsvSource({"WECHAT, key", "WECHAT, certificate", "ALIPAY, certificate", "UNIONPAY, key"})
    void duringARotationEitherKeyIsAccepted(Provider provider, String mode) {
        try (var shop = new Shop()) {
            shop.open(provider, mode);
            shop.paid("before", provider);
            SANDBOX.post("/sandbox/rotations", fields("payee", shop.payee(provider), "alternate", true))
                    .expect(200);

            for (String orderNo : List.of("one", "two", "three")) {
                scan(shop.qr(orderNo, provider)).expect(200);
                shop.await(orderNo, "paid");
                eventually(() -> assertThat(shop.evidence(orderNo)).contains("callback succeeded succeeded"));
            }
        }
    }

    @Test
    void alipaysNoticesOfRefundsAreNeitherASecondPaymentNorAClose() {
        try (var shop = new Shop(ALIPAY)) {
            scan(shop.qr("tea", ALIPAY)).expect(200);
            Answer paid = shop.await("tea", "paid");

            for (int amount : List.of(850, 1000)) {
                shop.refund("r" + amount, "tea", amount).expect(201);
                shop.awaitRefund("r" + amount, "succeeded");
                assertThat(callBack(paid, null).get("acknowledged")).isEqualTo("true");
            }

            assertThat(shop.await("tea", "paid").get("amount_refunded")).isEqualTo("1850");
            assertThat(shop.alerts()).isEmpty();
            shop.awaitEvents("tea", "payment.paid", "refund.succeeded", "refund.succeeded");
        }
    }

    @Test
    void aCallbackForNoChannelOrWithNoSignatureIsRefused() {
        try (var shop = new Shop(WECHAT)) {
            long channel =
                    shop.areas.providers.channels.of(shop.id).getFirst().route().channel();

            assertThat(shop.api
                            .post("/callbacks/" + shop.id + "/" + channel, "{}")
                            .status())
                    .isBetween(400, 599);
            shop.api.post("/callbacks/" + shop.id + "/0", "{}").expect(404);
            shop.api.post("/callbacks/99999999999999999999/1", "{}").expect(404);
        }
    }

    private static Answer callBack(Answer payment, String state) {
        return SANDBOX.post("/sandbox/callbacks", fields("number", payment.get("/attempts/0/number"), "state", state))
                .expect(200);
    }
}
