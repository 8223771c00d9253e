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
            var client = new PayoutClient(shop, provider);
            shop.fault(provider, "callback", "lost", -1);
            shop.fault(provider, "payout", fault, 1, "after_ms", 1300);
            shop.fault(provider, "payout_query", fault, 1, "after_ms", 300);
            shop.fault(provider, "payout_query", "not_found", 1);

            client.pay().expect(201);

            client.await("succeeded");
            assertThat(client.paidOut()).isEqualTo(5000);
            client.awaitEvents("payout.succeeded");
        });
    }

    @EveryProvider
    void eachCourseEndsAsTheBooksDo(Provider provider) {
        inParallel(
                provider, List.of("processing", "fails_later", "never_confirms", "bad_recipient"), (shop, course) -> {
                    var client = new PayoutClient(shop, provider);
                    String ending = course.equals("processing") ? "succeeded" : "failed";
                    shop.fault(provider, "payout", course, 1, "after_ms", 500);

                    client.pay().expect(201);

                    assertThat(client.await(ending).get("failure_code") != null).isEqualTo(ending.equals("failed"));
                    assertThat(client.paidOut()).isEqualTo(ending.equals("failed") ? 0 : 5000);
                    client.awaitEvents("payout." + ending);
                    assertThat(client.pay().expect(200).get("status")).isEqualTo(ending);
                    assertThat(client.books()).hasSize(1);
                });
    }

    @EveryProvider
    void aShortBalanceCallsAPersonAndIsPaidOnceItIsMadeUp(Provider provider) {
        try (var shop = new Shop(provider)) {
            var client = new PayoutClient(shop, provider);
            shop.fault(provider, "payout", "short_balance", -1);

            String number = client.pay().expect(201).get("number");
            eventually(() -> assertThat(shop.alerts()).containsExactly(Alert.Kind.PAYOUT_STUCK));
            assertThat(client.payout().get("status")).isEqualTo("accepted");
            shop.clearFaults(provider);

            client.await("succeeded");
            shop.awaitCleared(Alert.Kind.PAYOUT_STUCK);
            assertThat(client.books())
                    .map(each -> each.required("number").asString())
                    .containsExactly(number);
        }
    }

    @Test
    void aBounceIsRecordedOnceAndAlerts() {
        try (var shop = new Shop(ALIPAY)) {
            var client = new PayoutClient(shop, ALIPAY);
            client.pay().expect(201);
            String succeededAt = client.await("succeeded").get("succeeded_at");

            client.end("bounced");

            client.awaitEvents("payout.succeeded", "payout.returned");
            assertThat(client.await("returned").get("succeeded_at")).isEqualTo(succeededAt);
            assertThat(client.paidOut()).isZero();
            assertThat(shop.alerts()).containsExactly(Alert.Kind.PAYOUT_RETURNED);
        }
    }

    @Test
    void theRecipientConfirmsWithTheActionAndACallbackAloneEndsIt() {
        try (var shop = new Shop(WECHAT)) {
            var client = new PayoutClient(shop, WECHAT);
            shop.fault(WECHAT, "payout", "never_confirms", 1);
            shop.fault(WECHAT, "payout_query", "error", -1);
            client.pay().expect(201);
            eventually(() -> assertThat(client.payout().get("/action/package")).isNotNull());
            assertThat(client.payout().get("/action/mchId")).isEqualTo(shop.payee(WECHAT));

            client.end("succeeded");

            assertThat(client.await("succeeded").json().hasNonNull("action")).isFalse();
            assertThat(client.log().text()).contains("callback").doesNotContain(client.account());
        }
    }

    @Test
    void anActionThatTheFirstAnswerLackedIsFetchedBySendingAgain() {
        try (var shop = new Shop(WECHAT)) {
            var client = new PayoutClient(shop, WECHAT);
            shop.fault(WECHAT, "payout", "processing", 1, "after_ms", 600_000);
            shop.fault(WECHAT, "payout_query", "never_confirms", 1);

            client.pay().expect(201);

            eventually(() -> assertThat(client.payout().get("/action/package")).isNotNull());
            assertThat(client.books()).hasSize(1);
        }
    }
}
