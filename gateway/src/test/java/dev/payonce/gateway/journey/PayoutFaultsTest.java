package dev.payonce.gateway.journey;

import static dev.payonce.gateway.journey.ConnectorContractTest.WIRE_FAULTS;
import static dev.payonce.gateway.journey.ConnectorContractTest.inParallel;
import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.TestProviders.ALIPAY;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.EveryProvider;
import dev.payonce.gateway.support.Shop;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Payouts through every provider and every fault. The judge is the provider's own books. */
@Audited
@Execution(ExecutionMode.CONCURRENT)
class PayoutFaultsTest {

    @EveryProvider
    void aSpoiltSendAndASpoiltQueryPayOutOnce(Provider provider) {
        List<String> faults = Stream.concat(WIRE_FAULTS.stream(), Stream.of("auth_error", "late_request"))
                .toList();
        inParallel(provider, faults, (shop, fault) -> {
            var desk = new PayoutDesk(shop, provider);
            shop.fault(provider, "callback", "lost", -1);
            shop.fault(provider, "payout", fault, 1, "after_ms", 1300);
            shop.fault(provider, "payout_query", fault, 1, "after_ms", 300);
            shop.fault(provider, "payout_query", "not_found", 1);

            desk.pay().expect(201);

            desk.await("succeeded");
            assertThat(desk.paidOut()).isEqualTo(5000);
            desk.awaitEvents("payout.succeeded");
        });
    }

    @EveryProvider
    void eachCourseEndsAsTheBooksDo(Provider provider) {
        inParallel(
                provider, List.of("processing", "fails_later", "never_confirms", "bad_recipient"), (shop, course) -> {
                    var desk = new PayoutDesk(shop, provider);
                    String ending = course.equals("processing") ? "succeeded" : "failed";
                    shop.fault(provider, "payout", course, 1, "after_ms", 500);

                    desk.pay().expect(201);

                    assertThat(desk.await(ending).get("failure_code") != null).isEqualTo(ending.equals("failed"));
                    assertThat(desk.paidOut()).isEqualTo(ending.equals("failed") ? 0 : 5000);
                    desk.awaitEvents("payout." + ending);
                    assertThat(desk.pay().expect(200).get("status")).isEqualTo(ending);
                    assertThat(desk.books()).hasSize(1);
                });
    }

    @EveryProvider
    void aShortBalanceCallsAPersonAndIsPaidOnceItIsMadeUp(Provider provider) {
        try (var shop = new Shop(provider)) {
            var desk = new PayoutDesk(shop, provider);
            shop.fault(provider, "payout", "short_balance", -1);

            String number = desk.pay().expect(201).get("number");
            eventually(() -> assertThat(shop.alerts()).containsExactly(Alert.Kind.PAYOUT_STUCK));
            assertThat(desk.payout().get("status")).isEqualTo("accepted");
            shop.clearFaults(provider);

            desk.await("succeeded");
            shop.awaitCleared(Alert.Kind.PAYOUT_STUCK);
            assertThat(desk.books())
                    .map(each -> each.required("number").asString())
                    .containsExactly(number);
        }
    }

    @Test
    void aBounceIsRecordedOnceAndAlerts() {
        try (var shop = new Shop(ALIPAY)) {
            var desk = new PayoutDesk(shop, ALIPAY);
            desk.pay().expect(201);
            String succeededAt = desk.await("succeeded").get("succeeded_at");

            desk.end("bounced");

            desk.awaitEvents("payout.succeeded", "payout.returned");
            assertThat(desk.await("returned").get("succeeded_at")).isEqualTo(succeededAt);
            assertThat(desk.paidOut()).isZero();
            assertThat(shop.alerts()).containsExactly(Alert.Kind.PAYOUT_RETURNED);
        }
    }

    @Test
    void theRecipientConfirmsWithTheActionAndACallbackAloneEndsIt() {
        try (var shop = new Shop(WECHAT)) {
            var desk = new PayoutDesk(shop, WECHAT);
            shop.fault(WECHAT, "payout", "never_confirms", 1);
            shop.fault(WECHAT, "payout_query", "error", -1);
            desk.pay().expect(201);
            eventually(() -> assertThat(desk.payout().get("/action/package")).isNotNull());
            assertThat(desk.payout().get("/action/mchId")).isEqualTo(shop.payee(WECHAT));

            desk.end("succeeded");

            assertThat(desk.await("succeeded").json().hasNonNull("action")).isFalse();
            assertThat(desk.log().text()).contains("callback").doesNotContain(desk.account());
        }
    }

    @Test
    void anActionThatTheFirstAnswerLackedIsFetchedBySendingAgain() {
        try (var shop = new Shop(WECHAT)) {
            var desk = new PayoutDesk(shop, WECHAT);
            shop.fault(WECHAT, "payout", "processing", 1, "after_ms", 600_000);
            shop.fault(WECHAT, "payout_query", "never_confirms", 1);

            desk.pay().expect(201);

            eventually(() -> assertThat(desk.payout().get("/action/package")).isNotNull());
            assertThat(desk.books()).hasSize(1);
        }
    }
}
