package dev.payonce.gateway.journey;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.atOnce;
import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.alert.Alert;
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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Audited
@Execution(ExecutionMode.CONCURRENT)
class RefundsTest {
    @EveryProvider
    void partsAddUpToThePaymentAndNoFurther(Provider provider) {
        try (var shop = new Shop(provider)) {
            shop.paid("tea", provider, "amount", 1990);

            for (int amount : List.of(3, 1987)) {
                shop.refund("r" + amount, "tea", amount).expect(201);
                shop.awaitRefund("r" + amount, "succeeded");
            }

            assertThat(shop.refund("more", "tea", 1).expect(409).get("code")).isEqualTo("exceeds_payment");
            assertThat(shop.await("tea", "paid").get("amount_refunded")).isEqualTo("1990");
            assertThat(shop.kept()).isZero();
            assertThat(shop.alerts()).isEmpty();
            shop.awaitEvents("tea", "payment.paid", "refund.succeeded", "refund.succeeded");
        }
    }

    @EveryProvider
    void ofTenConcurrentRefundsOfSixtyOnAHundredOneReachesTheProvider(Provider provider) {
        try (var shop = new Shop(provider)) {
            shop.paid("tea", provider, "amount", 100);

            List<Answer> answers = atOnce(
                    10,
                    i -> shop.at(i % 2 == 0 ? Stage.FIRST : Stage.SECOND)
                            .post("/v1/refunds", fields("refund_no", "r" + i, "order_no", "tea", "amount", 60)));

            assertThat(answers).extracting(Answer::status).containsOnlyOnce(201).containsOnly(201, 409);
            eventually(() -> assertThat(shop.kept()).isEqualTo(40));
            assertThat(shop.trades(provider).getFirst().required("refunds")).hasSize(1);
        }
    }

    @EveryProvider
    void oneNumberRefundsOnceAndKeepsItsTerms(Provider provider) {
        try (var shop = new Shop(provider)) {
            shop.paid("tea", provider);
            shop.paid("cake", provider);

            List<Answer> answers = atOnce(
                    20,
                    i -> shop.at(i % 2 == 0 ? Stage.FIRST : Stage.SECOND)
                            .post("/v1/refunds", fields("refund_no", "r1", "order_no", "tea", "amount", 1850)));

            assertThat(answers).extracting(Answer::status).containsOnlyOnce(201).containsOnly(201, 200);
            assertThat(shop.refund("r1", "tea", 5).expect(422).get("field")).isEqualTo("amount");
            assertThat(shop.refund("r1", "cake", 1850).expect(422).get("field")).isEqualTo("order_no");
            assertThat(shop.refund("r1", "none", 1850).expect(422).get("field")).isEqualTo("order_no");
            shop.awaitRefund("r1", "succeeded");
            assertThat(shop.kept()).isEqualTo(1850);
        }
    }

    @EveryProvider
    void aRefundThatNeverArrivedStaysReservedAndIsSentAgainUnderItsNumber(Provider provider) {
        try (var shop = new Shop(provider)) {
            shop.paid("tea", provider);
            shop.fault(provider, "refund", "drop", -1);

            Answer refund = shop.refund("r1", "tea", 1000).expect(201);

            assertThat(refund.get("status")).isEqualTo("accepted");
            shop.refund("r2", "tea", 1000).expect(409);
            eventually(() -> assertThat(shop.evidence("tea"))
                    .containsSubsequence("answer unknown open", "query not_found open", "answer unknown open"));
            shop.clearFaults(provider);
            shop.awaitRefund("r1", "succeeded");
            assertThat(shop.trades(provider).getFirst().required("refunds"))
                    .extracting(each -> each.required("number").asString())
                    .containsExactly(refund.get("number"));
        }
    }

    @EveryProvider
    void aRefundInProgressIsFollowedToItsEnd(Provider provider) {
        try (var shop = new Shop(provider)) {
            shop.paid("tea", provider);
            shop.fault(provider, "callback", "lost", -1);
            shop.fault(provider, "refund", "processing", 1, "after_ms", 3000);

            assertThat(shop.refund("r1", "tea", 1850).expect(201).get("status")).isEqualTo("accepted");

            assertThat(shop.awaitRefund("r1", "succeeded").get("succeeded_at")).isNotNull();
            assertThat(shop.kept()).isZero();
        }
    }

    /** Alipay has no failed state for a refund that it has taken. */
    @ParameterizedTest
    @ValueSource(strings = {"wechat", "unionpay"})
    void aRefundThatIsProvenFailedReleasesItsAmount(Provider provider) {
        try (var shop = new Shop(provider)) {
            shop.paid("tea", provider);
            shop.fault(provider, "refund", "fails_later", 1, "after_ms", 500);

            shop.refund("r1", "tea", 1850).expect(201);

            assertThat(shop.awaitRefund("r1", "failed").get("failure_code")).isNotNull();
            shop.refund("r2", "tea", 1850).expect(201);
            shop.awaitRefund("r2", "succeeded");
            shop.awaitEvents("tea", "payment.paid", "refund.failed", "refund.succeeded");
        }
    }

    @EveryProvider
    void aRefusedResendDoesNotFailARefundThatMayHaveGoneThrough(Provider provider) {
        try (var shop = new Shop(provider)) {
            shop.paid("tea", provider);
            shop.fault(provider, "callback", "lost", -1);
            shop.fault(provider, "refund", "junk", 1);
            shop.fault(provider, "refund_query", "not_found", 2);
            shop.fault(provider, "refund", "auth_error", -1);

            shop.refund("r1", "tea", 1850).expect(201);

            shop.awaitRefund("r1", "succeeded");
            assertThat(shop.kept()).isZero();
        }
    }

    @EveryProvider
    void aShortBalanceGoesToAPersonAndTheRefundGoesOnOnceItIsToppedUp(Provider provider) {
        try (var shop = new Shop(provider)) {
            shop.paid("tea", provider);
            shop.fault(provider, "refund", "short_balance", -1);

            shop.refund("r1", "tea", 1850).expect(201);

            eventually(() -> assertThat(shop.alerts()).containsExactly(Alert.Kind.REFUND_STUCK));
            assertThat(shop.api.get("/v1/refunds/r1").get("status")).isEqualTo("accepted");
            shop.clearFaults(provider);
            shop.awaitRefund("r1", "succeeded");
        }
    }

    @Test
    void anAbnormalRefundGoesToAPersonAndIsNotSentAgain() {
        try (var shop = new Shop(WECHAT)) {
            shop.paid("tea", WECHAT);
            shop.fault(WECHAT, "refund", "abnormal", 1);

            shop.refund("r1", "tea", 1850).expect(201);

            eventually(() -> assertThat(shop.evidence("tea"))
                    .filteredOn("query stuck open"::equals)
                    .hasSizeGreaterThan(2));
            assertThat(shop.alerts()).containsExactly(Alert.Kind.REFUND_STUCK);
            assertThat(shop.trades(WECHAT).getFirst().at("/calls/refund").asInt())
                    .isEqualTo(1);
            shop.refund("r2", "tea", 1).expect(409);
        }
    }

    @Test
    void onlyAPaidOrderIsRefunded() {
        try (var shop = new Shop(WECHAT)) {
            shop.pay("unpaid").expect(201);

            assertThat(shop.refund("r1", "unpaid", 1).expect(409).get("code")).isEqualTo("not_paid");
            assertThat(shop.refund("r1", "none", 1).expect(404).get("field")).isEqualTo("order_no");
            shop.api.get("/v1/refunds/r1").expect(404);
        }
    }
}
