package dev.payonce.gateway.clearing.settlement;

import static dev.payonce.gateway.clearing.settlement.Office.totals;
import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.Stage.SANDBOX;
import static dev.payonce.gateway.support.TestProviders.ALIPAY;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.clearing.reconciliation.Resolution;
import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.providers.channel.ChannelSpec;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

@Audited
class CollectedSettlementTest {
    @Test
    void repeatsOnTwoNodesMakeOnePayoutAndOnlyItsSuccessSettles() {
        try (var office = new Office(WECHAT, ALIPAY).collect("t1")) {
            office.price(WECHAT, "2020-01-01", 100).expect(200);
            office.shop.paid("tea", ALIPAY);
            office.shop.paid("cake", WECHAT, "amount", 1000);
            office.shop.fault(ALIPAY, "payout", "never_confirms", 1);
            LocalDate date = office.reconcile();

            List<JsonNode> made = Shop.atOnce(
                            4,
                            i -> new Http((i % 2 == 0 ? Stage.FIRST : Stage.SECOND).url(), office.admin.key())
                                    .post(office.path("settlements"), fields("date", date.toString()))
                                    .expect(200)
                                    .list("data"))
                    .stream()
                    .flatMap(List::stream)
                    .toList();
            assertThat(Office.lines(made, "status", "net")).containsExactly("paying 2829");
            eventually(() -> assertThat(office.payouts()).containsExactly("waiting 2829"));
            assertThat(office.settledAt("tea")).isNull();

            endPayout(office, "succeeded");
            Answer settled = office.await(made.getFirst().required("id").asString(), "settled");
            assertThat(List.of("tea", "cake")).map(office::settledAt).containsOnly(settled.get("settled_at"));
            assertThat(office.payouts()).containsExactly("succeeded 2829");
            assertThat(office.balance("merchant")).isZero();
            assertThat(office.balance("fee_income")).isEqualTo(-21);
            assertThat(office.shop.api.get("/v1/settlement-terms").text())
                    .contains("***9012")
                    .doesNotContain(Office.ALIPAY_USER);
        }
    }

    @Test
    void aNetThatIsNegativeOrTooSmallIsCarriedForward() {
        try (var office = new Office(ALIPAY).collect("t1")) {
            office.shop.paid("sweet", ALIPAY, "amount", 9);
            assertThat(totals(office.endDay("carried"))).isEqualTo("9 0 0 0 0 9");
            assertThat(office.settle(office.reconcile())).isEmpty();
            assertThat(office.settledAt("sweet")).isNull();

            office.shop.paid("tea", ALIPAY);
            assertThat(totals(office.endDay("settled"))).isEqualTo("1850 0 11 0 9 1848");
            assertThat(office.settledAt("sweet")).isNotNull();

            office.advance(1850, "CNY");
            office.refund("r1", "tea", 1850);
            assertThat(totals(office.endDay("carried"))).isEqualTo("0 1850 -11 0 0 -1839");
            office.shop.paid("dinner", ALIPAY, "amount", 5000);
            assertThat(totals(office.endDay("settled"))).isEqualTo("5000 0 30 0 -1839 3131");
            assertThat(office.payouts()).containsExactly("succeeded 1848", "succeeded 3131");
            assertThat(office.balance("merchant")).isZero();
        }
    }

    @Test
    void moneyThatWasRefundedAfterTheCutIsNotPaidOut() {
        try (var office = new Office(ALIPAY).collect("t1")) {
            office.shop.paid("tea", ALIPAY);
            LocalDate date = office.reconcile();
            office.refund("r1", "tea", 1000);
            office.await(office.settle(date).getFirst().required("id").asString(), "carried");
            assertThat(office.shop.alerts()).containsExactly(Alert.Kind.SETTLEMENT_FAILED);

            assertThat(totals(office.endDay("settled"))).isEqualTo("0 1000 -6 0 1839 845");
            assertThat(office.payouts()).containsExactly("succeeded 845");
        }
    }

    @Test
    void aFailedPayoutRaisesAnAlertAndIsPaidByTheNextSettlement() {
        try (var office = new Office(ALIPAY).collect("t1")) {
            office.shop.paid("tea", ALIPAY);
            office.shop.fault(ALIPAY, "payout", "bad_recipient", 1);
            Answer failed = office.endDay("failed");
            assertThat(office.shop.alerts()).contains(Alert.Kind.SETTLEMENT_FAILED);
            assertThat(office.balance("merchant")).isEqualTo(-1839);
            assertThat(office.settle(LocalDate.parse(failed.get("date")))).isEmpty();

            Answer next = office.endDay("settled");
            assertThat(totals(next)).isEqualTo("0 0 0 0 1839 1839");
            assertThat(office.shop
                            .api
                            .get("/v1/settlements/" + failed.get("id"))
                            .get("carried_to"))
                    .isEqualTo(next.get("id"));
            assertThat(office.settledAt("tea")).isEqualTo(next.get("settled_at"));
            assertThat(office.payouts()).containsExactly("failed 1839", "succeeded 1839");
            assertThat(office.shop
                            .api
                            .get("/v1/settlements/" + next.get("id") + "/items?format=csv&language=en")
                            .text())
                    .containsPattern("Carried in,.*" + failed.get("id") + ",,,CNY,18.39,0.00,18.39");
        }
    }

    @Test
    void aPaymentIsSettledByTheLastOfTheSettlementsThatCarriedIt() {
        try (var office = new Office(ALIPAY).collect("t1")) {
            office.shop.paid("tea", ALIPAY);
            office.shop.fault(ALIPAY, "payout", "bad_recipient", 2);
            office.endDay("failed");
            office.endDay("failed");
            assertThat(office.settledAt("tea")).isNull();

            String paidAt = office.endDay("settled").get("settled_at");
            assertThat(office.settledAt("tea")).isEqualTo(paidAt).isNotNull();
        }
    }

    @Test
    void aBounceTakesSettledAtBackUntilTheMoneyIsPaidAgain() {
        try (var office = new Office(ALIPAY).collect("t1")) {
            office.shop.paid("tea", ALIPAY);
            Answer first = office.endDay("settled");
            endPayout(office, "bounced");
            office.await(first.get("id"), "failed");
            assertThat(office.settledAt("tea")).isNull();

            Answer again = office.endDay("settled");
            assertThat(office.settledAt("tea")).isEqualTo(again.get("settled_at"));
            assertThat(office.payouts()).containsExactly("bounced 1839", "succeeded 1839");
        }
    }

    @Test
    void whatTheProviderPaidDirectlyIsNotPaidAgainAfterAChangeOfArrangement() {
        try (var office = new Office(ALIPAY)) {
            office.shop.paid("direct", ALIPAY);
            office.collect("t1").shop.paid("collected", ALIPAY, "amount", 1000);

            assertThat(Office.lines(office.settle(office.reconcile()), "arrangement", "net"))
                    .containsExactly("direct 1839", "collected 994");
            eventually(() -> assertThat(office.payouts()).containsExactly("succeeded 994"));
        }
    }

    @Test
    void whatWasCollectedIsStillPaidOutAndOnlyTheOperatorCorrectsItOnceTheMerchantIsDirect() {
        try (var office = new Office(WECHAT, ALIPAY).collect("t1")) {
            String number = office.shop.paid("tea", WECHAT).get("/attempts/0/number");
            office.put(office.path("settlement-terms"), "arrangement", "direct").expect(200);
            office.refund("r1", "tea", 1000);
            LocalDate date = office.reconcile(fields("kind", "amount", "number", number, "amount", 1900));

            assertThat(office.resolve("amount", "to_merchant").expect(403).get("detail"))
                    .contains("collected");
            long id = Long.parseLong(office.shop.api.get("/v1/discrepancies").get("/data/0/id"));
            office.shop.areas.clearing.discrepancies.resolve(
                    office.shop.id,
                    id,
                    new Resolution(Resolution.Outcome.TO_MERCHANT, null, "Operator", "test", "Checked"));

            assertThat(Office.lines(office.settle(date), "arrangement", "corrections", "net"))
                    .containsExactly("collected 50 895");
            eventually(() -> assertThat(office.payouts()).containsExactly("succeeded 895"));
        }
    }

    @Test
    void aPayoutWaitsForTheOperatorsChannelAndThenLeavesByIt() {
        try (var operator = new Office(ALIPAY);
                var office = new Office(WECHAT)) {
            office.put(
                            office.path("settlement-terms"),
                            "arrangement",
                            "collected",
                            "provider",
                            "alipay",
                            "recipient",
                            fields("account", Office.ALIPAY_USER),
                            "through",
                            operator.shop.id.value())
                    .expect(200);
            ChannelSpec on = operator.shop
                    .areas
                    .providers
                    .channels
                    .of(operator.shop.id)
                    .getFirst()
                    .spec();
            operator.shop.put(new ChannelSpec(ALIPAY, on.name(), on.url(), on.credentials(), 1, false, on.tuning()));
            office.shop.paid("tea", WECHAT);
            office.endDay("failed");
            assertThat(office.shop.alerts()).contains(Alert.Kind.SETTLEMENT_FAILED);

            operator.shop.put(on);
            office.endDay("settled");
            assertThat(operator.payouts()).containsExactly("succeeded 1839");
        }
    }

    private static void endPayout(Office office, String state) {
        String number = SANDBOX.get("/sandbox/payouts?payee=" + office.shop.payee(ALIPAY))
                .get("/data/0/number");
        SANDBOX.post("/sandbox/payout-ends", fields("number", number, "state", state))
                .expect(200);
    }
}
