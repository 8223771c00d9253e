package dev.payonce.gateway.journey;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.TestProviders.ALIPAY;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.operations.audit.Damage;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** A person ends what the provider never will. */
@Audited
@Execution(ExecutionMode.CONCURRENT)
class ManualResolutionsTest {

    @Test
    void anAbnormalRefundThatWasPaidByTheProvidersStaffSucceedsOnce() {
        try (var shop = new Shop(WECHAT)) {
            String charge = shop.paid("tea", WECHAT).get("/attempts/0/number");
            shop.fault(WECHAT, "refund", "abnormal", 1);
            String number = shop.refund("r1", "tea", 1850).expect(201).get("number");
            Http admin = admin(shop);

            assertThat(give(admin, charge, "outcome", "failed").expect(409).get("code"))
                    .isEqualTo("not_by_hand");
            assertThat(give(admin, number, "outcome", "failed", "amount", 1)
                            .expect(422)
                            .get("field"))
                    .isEqualTo("amount");
            assertThat(give(admin, number, "outcome", "succeeded").expect(400).get("field"))
                    .isEqualTo("provider_ref");
            eventually(() -> give(admin, number, "outcome", "succeeded", "provider_ref", "503001")
                    .expect(201));

            assertThat(shop.awaitRefund("r1", "succeeded").get("provider_ref")).isEqualTo("503001");
            give(admin, number, "outcome", "succeeded", "provider_ref", "503001")
                    .expect(200);
            assertThat(give(admin, number, "outcome", "failed").expect(409).get("code"))
                    .isEqualTo("already_ended");
            assertThat(shop.evidence("tea")).containsOnlyOnce("operator succeeded succeeded");
            assertThat(shop.log("tea").text()).contains("seen in the portal");
            shop.awaitEvents("tea", "payment.paid", "refund.succeeded");
        }
    }

    @Test
    void aPayoutThatIsFailedByHandIsNeverSentAgain() {
        try (var shop = new Shop(ALIPAY)) {
            var payouts = new PayoutClient(shop, ALIPAY);
            shop.fault(ALIPAY, "payout", "short_balance", -1);
            String number = payouts.pay().expect(201).get("number");
            Http admin = admin(shop);

            eventually(() ->
                    give(admin, number, "outcome", "failed", "amount", 5000).expect(201));

            assertThat(payouts.await("failed").get("failure_code")).isEqualTo("ENDED_BY_HAND");
            shop.clearFaults(ALIPAY);
            payouts.awaitEvents("payout.failed");
            assertThat(payouts.pay().expect(200).get("status")).isEqualTo("failed");
            assertThat(payouts.paidOut()).isZero();
        }
    }

    @Test
    void aReturnThatTheProviderFailsIsSentAgainWithNobodysHelp() {
        try (var shop = new Shop(WECHAT)) {
            Http.Answer shown = shop.qr("tea", WECHAT);
            shop.api.post("/v1/payments/tea/close", "");
            shop.await("tea", "closed");
            shop.fault(WECHAT, "refund", "fails_later", 1);
            Shop.scan(shown, "force", true).expect(200);

            eventually(() -> assertThat(shop.payment("tea").get("/attempts/0/amount_returned"))
                    .isEqualTo("1850"));

            String rest = shown.get("/attempts/0/number").substring(1);
            Http admin = admin(shop);
            give(admin, "B" + rest, "outcome", "succeeded", "provider_ref", "503002")
                    .expect(409);
            give(admin, "C" + rest, "outcome", "succeeded", "provider_ref", "503002")
                    .expect(200);
            assertThat(shop.alerts()).doesNotContain(Alert.Kind.RETURN_FAILED);
        }
    }

    @Test
    void aReturnThatFailedIsClosedOnceThePayerHasBeenRepaid() {
        try (var shop = new Shop(WECHAT)) {
            Http.Answer shown = shop.qr("tea", WECHAT);
            shop.api.post("/v1/payments/tea/close", "");
            shop.await("tea", "closed");
            shop.fault(WECHAT, "refund", "abnormal", 1);
            Shop.scan(shown, "force", true).expect(200);
            eventually(() -> assertThat(shop.alerts()).contains(Alert.Kind.REFUND_STUCK));
            String number = "B" + shown.get("/attempts/0/number").substring(1);
            Http admin = admin(shop);

            eventually(() -> give(admin, number, "outcome", "failed").expect(201));
            assertThat(shop.alerts()).contains(Alert.Kind.RETURN_FAILED);
            give(admin, number, "outcome", "succeeded", "provider_ref", "503002")
                    .expect(201);

            assertThat(shop.payment("tea").get("/attempts/0/amount_returned")).isEqualTo("1850");
        }
    }

    @Test
    void aFailedReturnThatPaidAfterAllStopsItsNextTry() {
        try (var shop = new Shop(WECHAT)) {
            Http.Answer shown = shop.qr("tea", WECHAT);
            shop.api.post("/v1/payments/tea/close", "");
            shop.await("tea", "closed");
            Http admin = admin(shop);
            String rest = shown.get("/attempts/0/number").substring(1);
            shop.fault(WECHAT, "refund", "fails_later", 1);
            shop.fault(WECHAT, "refund", "drop", -1);
            Shop.scan(shown, "force", true).expect(200);

            eventually(() -> assertThat(states(shop)).containsExactly("failed", "open"));

            give(admin, "B" + rest, "outcome", "succeeded", "provider_ref", "503002")
                    .expect(201);
            give(admin, "C" + rest, "outcome", "succeeded", "provider_ref", "503003")
                    .expect(409);

            eventually(() -> assertThat(states(shop)).containsExactly("succeeded", "failed"));
            assertThat(shop.kept())
                    .as("the provider was not asked to pay again")
                    .isEqualTo(1850);
            assertThat(shop.payment("tea").get("/attempts/0/amount_returned")).isEqualTo("1850");
            Damage.isFound(Stage.jdbcUrl(), "No return was sent", """
                UPDATE evidence SET source = 'answer', asked_at = '2100-01-01'
                WHERE instruction_no LIKE 'C%' AND merchant_id =\s""" + shop.id);
        }
    }

    private static List<String> states(Shop shop) {
        return shop.areas.infra.database.with(handle -> handle.select(
                        "SELECT state FROM instruction WHERE merchant_id = ? AND ask = 'refund' ORDER BY no",
                        shop.id.value())
                .mapTo(String.class)
                .list());
    }

    private static Http admin(Shop shop) {
        return new Http(
                shop.api.base(),
                shop.areas
                        .core
                        .keys
                        .create(Shop.AUTHOR, null, "on call", Set.of(Scope.ADMIN), false)
                        .key());
    }

    private static Http.Answer give(Http admin, String number, Object... more) {
        Map<String, Object> body = fields("number", number, "amount", 1850, "reason", "seen in the portal");
        body.putAll(fields(more));
        return admin.post("/v1/admin/verdicts", body);
    }
}
