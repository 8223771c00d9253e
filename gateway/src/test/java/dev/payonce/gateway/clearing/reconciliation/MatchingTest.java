package dev.payonce.gateway.clearing.reconciliation;

import static dev.payonce.gateway.clearing.reconciliation.Office.plant;
import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.Shop.payCode;
import static dev.payonce.gateway.support.Shop.scan;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.EveryProvider;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.OnCall;
import dev.payonce.gateway.support.Stage;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.jdbi.v3.core.statement.SqlLogger;
import org.jdbi.v3.core.statement.StatementContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Audited
@Execution(CONCURRENT)
class MatchingTest {
    @EveryProvider
    void aCleanDayConfirmsEveryMovementToTheFenAndBooksTheFees(Provider provider) {
        try (var office = new Office(provider)) {
            office.shop
                    .api
                    .post("/v1/stores", fields("store_no", "bund", "name", "外滩店"))
                    .expect(201);
            office.paid("tea", provider, "amount", 1990, "store", "bund");
            office.paid("sweet", provider, "amount", 3);
            office.shop.pay("coupon", "pay_code", payCode(provider, "coupon"));
            office.shop.await("coupon", "paid");
            office.refunded("half", "tea", 995);
            LocalDate date = office.endDay(provider);

            assertThat(office.shop.areas.clearing.reconciliation.fetchAndReconcile(office.shop.id, date))
                    .isEmpty();

            assertThat(office.confirmations())
                    .containsExactlyInAnyOrder(
                            "payment tea 1990 12", "payment sweet 3 0", "payment coupon 1850 11", "refund tea 995 -6");
            assertThat(office.queue()).isEmpty();
            assertThat(office.select("SELECT kind FROM confirmation WHERE merchant_id = ? AND store = 'bund'"))
                    .containsExactlyInAnyOrder("payment", "refund");
            assertThat(office.balance("provider_fees")).isEqualTo(17);
            assertThat(office.select("SELECT credited FROM fund_credit WHERE merchant_id = ?"))
                    .containsExactly("2831");
            assertThat(office.shop.evidence("tea")).noneMatch(piece -> piece.startsWith("bill"));
            office.assertBooksAgree(provider);
        }
    }

    @EveryProvider
    void theBillAloneMakesAQrPaymentPaidWithItsWebhook(Provider provider) {
        try (var office = new Office(provider)) {
            Answer shown = office.shop.qr("tea", provider);
            office.shop.fault(provider, "query", "drop", -1);
            scan(shown, "behaviour", "needs_pin", "after_ms", 1000, "callback", "lost")
                    .expect(200);
            eventually(() -> assertThat(office.shop.kept()).isEqualTo(1850));

            office.reconcileDay(provider);

            assertThat(office.shop.payment("tea").get("status")).isEqualTo("paid");
            assertThat(office.shop.evidence("tea")).contains("bill succeeded succeeded");
            office.shop.awaitEvents("tea", "payment.paid");
            assertThat(office.confirmations()).containsExactly("payment tea 1850 11");
            assertThat(office.queue()).isEmpty();
            office.assertBooksAgree(provider);
        }
    }

    @EveryProvider
    void theBillAloneSettlesARefund(Provider provider) {
        try (var office = new Office(provider)) {
            office.paid("tea", provider);
            office.shop.fault(provider, "callback", "lost", -1);
            office.shop.fault(provider, "refund_query", "drop", -1);
            office.shop.fault(provider, "refund", "junk", -1);
            office.shop.refund("back", "tea", 1850).expect(201);
            eventually(() -> assertThat(office.shop.kept()).isZero());

            office.reconcileDay(provider);

            assertThat(office.shop.evidence("tea")).contains("bill succeeded succeeded");
            office.shop.awaitEvents("tea", "payment.paid", "refund.succeeded");
            office.assertBooksAgree(provider);
        }
    }

    @ParameterizedTest
    @CsvSource({"processing, succeeded, 2", "fails_later, failed, 1"})
    void aRefundBilledInProgressProvesNothingAndHealsHoweverItEnds(String course, String end, int confirmed) {
        try (var office = new Office(WECHAT)) {
            office.paid("tea", WECHAT);
            office.shop.fault(WECHAT, "refund", course, 1, "after_ms", 8000);
            office.shop.refund("back", "tea", 1850).expect(201);
            eventually(() -> assertThat(office.shop.trades(WECHAT).getFirst().required("refunds"))
                    .hasSize(1));

            office.reconcileDay(WECHAT);
            assertThat(office.disputed()).isEmpty();
            office.shop.awaitRefund("back", end);
            office.reconcileDay(WECHAT);

            assertThat(office.shop.evidence("tea")).doesNotContain("bill succeeded succeeded");
            assertThat(office.queue()).allMatch(each -> each.startsWith("healed"));
            assertThat(office.confirmations()).hasSize(confirmed);
            office.assertBooksAgree(WECHAT);
        }
    }

    @EveryProvider
    void aPaymentInTheNextDaysBillIsMatchedThere(Provider provider) {
        try (var office = new Office(provider)) {
            office.paid("noon", provider);
            office.reconcileDay(provider, plant("next_day", office.paid("midnight", provider)));
            assertThat(office.confirmations()).containsExactly("payment noon 1850 11");

            office.reconcileDay(provider);

            assertThat(office.confirmations()).hasSize(2);
            assertThat(office.queue()).isEmpty();
        }
    }

    @EveryProvider
    void oursOnlyWaitsOneMoreBillAndHealsIfTheRowTurnsUp(Provider provider) {
        try (var office = new Office(provider)) {
            office.paid("noon", provider);
            String late = office.paid("late", provider);
            office.reconcileDay(provider, plant("next_day", late));
            assertThat(office.queue()).isEmpty();

            office.reconcileDay(provider, plant("next_day", late));
            assertThat(office.queue()).containsExactly("open ours_only -1850");
            assertThat(office.disputed()).containsExactly("late");

            office.reconcileDay(provider);
            assertThat(office.queue()).containsExactly("healed ours_only -1850");
            assertThat(office.disputed()).isEmpty();
            office.assertBooksAgree(provider);
        }
    }

    @Test
    void laterBillsProveNothingWhileAPaymentsOwnIsOutstanding() {
        try (var office = new Office(WECHAT)) {
            office.paid("first", WECHAT);
            LocalDate outstanding = office.endDay(WECHAT);
            for (String order : List.of("second", "third")) {
                office.paid(order, WECHAT);
                office.reconcileDay(WECHAT);
            }

            assertThat(office.fetch(WECHAT, outstanding)).isEmpty();

            assertThat(office.confirmations()).hasSize(3);
            assertThat(office.queue()).isEmpty();
        }
    }

    @EveryProvider
    void anotherSystemsRowsAreTheirsOnlyAndNeverRefunded(Provider provider) {
        try (var office = new Office(provider)) {
            office.reconcileDay(provider, plant("theirs_only", "SHOP-2-0001"));

            assertThat(office.queue()).containsExactly("open theirs_only 994");
            eventually(() -> assertThat(office.shop.alerts()).containsExactly(Alert.Kind.BILL_DIFFERS));
            assertThat(office.select("SELECT no FROM instruction WHERE merchant_id = ?"))
                    .isEmpty();
            office.assertBooksAgree(provider);
        }
    }

    @Test
    void merchantsWhoShareAnAccountEachGetTheirOwnRows() {
        try (var first = new Office(WECHAT);
                var second = new Office()) {
            second.shop.put(first.shop
                    .areas
                    .providers
                    .channels
                    .of(first.shop.id)
                    .getFirst()
                    .spec());
            first.paid("first", WECHAT);
            second.paid("second", WECHAT, "amount", 1000);

            LocalDate date = first.reconcileDay(WECHAT);
            assertThat(second.shop.areas.clearing.reconciliation.fetchAndReconcile(second.shop.id, date))
                    .isEmpty();

            assertThat(first.confirmations()).containsExactly("payment first 1850 11");
            assertThat(second.confirmations()).containsExactly("payment second 1000 6");
            assertThat(second.balance("provider_fees")).isEqualTo(6);
            assertThat(List.of(first.queue(), second.queue())).allMatch(List::isEmpty);
        }
    }

    @EveryProvider
    void aPaymentAndItsReversalInOneBillAreNoDiscrepancy(Provider provider) {
        try (var office = new Office(provider)) {
            office.shop.pay("tea", "pay_code", payCode(provider, "pays_before_reversal"));
            office.shop.await("tea", "failed");

            office.reconcileDay(provider);

            assertThat(office.queue()).isEmpty();
            assertThat(office.confirmations()).isEmpty();
            office.assertBooksAgree(provider);
        }
    }

    @EveryProvider
    void aPaymentBilledWhileItsReversalIsUnderWayIsNeverPaidAndHealsWithTheNextBill(Provider provider) {
        try (var office = new Office(provider)) {
            office.shop.fault(provider, "query", "drop", -1);
            office.shop.fault(provider, "reverse", "drop", -1);
            office.shop.fault(provider, "callback", "lost", -1);
            office.shop.pay("tea", "pay_code", payCode(provider, "charge_then_error"));
            eventually(() -> assertThat(office.shop.evidence("tea")).contains("reversal unknown reversing"));

            office.reconcileDay(provider);
            assertThat(office.shop.evidence("tea")).contains("bill succeeded reversing");
            assertThat(office.queue()).containsExactly("waiting state 1839");
            office.assertBooksAgree(provider);

            office.shop.clearFaults(provider);
            office.shop.awaitEvents("tea", "payment.failed");
            office.reconcileDay(provider);
            assertThat(office.queue()).containsExactly("healed state 1839", "healed state -1839");
            office.assertBooksAgree(provider);
        }
    }

    @EveryProvider
    void moneyThatOnlyTheBillKnowsOfGoesBackOnceAQueryConfirmsIt(Provider provider) {
        try (var office = new Office(provider)) {
            Answer shown = office.shop.qr("tea", provider);
            office.shop.api.post("/v1/payments/tea/close", "");
            office.shop.await("tea", "closed");
            office.shop.fault(provider, "query", "drop", -1);
            scan(shown, "force", true, "callback", "lost").expect(200);

            office.reconcileDay(provider);
            assertThat(office.queue()).containsExactly("open state 1839");
            assertThat(office.shop.kept()).isEqualTo(1850);
            assertThat(office.resolve(office.discrepancies("open").getFirst(), "to_merchant")
                            .expect(409)
                            .get("code"))
                    .isEqualTo("still_followed");

            office.shop.clearFaults(provider);
            eventually(() -> assertThat(office.queue()).containsExactly("healed state 1839"));
            eventually(() -> assertThat(office.shop.payment("tea").get("/attempts/0/amount_returned"))
                    .isEqualTo("1850"));
            office.reconcileDay(provider);
            assertThat(office.confirmations()).containsExactlyInAnyOrder("stray tea 1850 11", "return tea 1850 -11");
            office.shop.awaitEvents("tea", "payment.closed");
            office.assertBooksAgree(provider);
        }
    }

    @Test
    void anAnswerThatComesJustAfterAReviewHasHealedIsSeenByTheNextRound() {
        try (var office = new Office(WECHAT)) {
            Answer shown = office.shop.qr("tea", WECHAT);
            office.shop.api.post("/v1/payments/tea/close", "");
            office.shop.await("tea", "closed");
            office.shop.fault(WECHAT, "query", "drop", -1);
            scan(shown, "force", true, "callback", "lost").expect(200);
            office.reconcileDay(WECHAT);
            long bill =
                    office.discrepancies("open").getFirst().required("bill_id").asLong();

            DiscrepancyFollowUps.Left left = office.shop.areas.infra.database.longTransaction(handle -> {
                handle.setSqlLogger(new SqlLogger() {
                    @Override
                    public void logAfterExecution(StatementContext statement) {
                        if (statement.getRawSql().contains("INSERT INTO resolution")) {
                            office.shop.clearFaults(WECHAT);
                            eventually(() ->
                                    assertThat(office.shop.evidence("tea")).contains("query succeeded stray"));
                        }
                    }
                });
                return DiscrepancyFollowUps.heal(handle, office.shop.id, bill, Instant.now());
            });

            assertThat(left).as("still open, and to be polled again").isEqualTo(new DiscrepancyFollowUps.Left(1, 1, 1));
        }
    }

    @Test
    void aRefundThatWasFailedByHandAndIsInTheBillCannotBeMadeAgain() {
        try (var office = new Office(WECHAT)) {
            office.paid("tea", WECHAT);
            office.shop.fault(WECHAT, "callback", "lost", -1);
            office.shop.fault(WECHAT, "refund_query", "drop", -1);
            office.shop.fault(WECHAT, "refund", "junk", -1);
            var resolution = fields(
                    "number",
                    office.shop.refund("r1", "tea", 1850).get("number"),
                    "amount",
                    1850,
                    "outcome",
                    "failed",
                    "reason",
                    "Not seen");
            Http admin = OnCall.adminAt(Stage.FIRST);
            eventually(() -> admin.post("/v1/admin/verdicts", resolution).expect(201));

            office.reconcileDay(WECHAT);

            assertThat(office.shop.refund("r2", "tea", 1850).expect(409).get("code"))
                    .isEqualTo("exceeds_payment");
        }
    }

    @EveryProvider
    void aReversedChargeThatTheBillShowsAsPaidIsQueriedAndThenPutToAPerson(Provider provider) {
        try (var office = new Office(provider)) {
            office.shop.pay("tea", "pay_code", payCode(provider, "never_confirms"));
            office.shop.await("tea", "failed");

            office.reconcileDay(provider, plant("state", office.number("tea")));
            eventually(() -> assertThat(office.shop.evidence("tea"))
                    .containsSubsequence("bill succeeded reversed", "query declined reversed"));
            office.reconcileDay(provider);

            assertThat(office.queue()).containsExactly("open state 1839");
            assertThat(office.shop
                            .trades(provider)
                            .getFirst()
                            .at("/calls/refund")
                            .asInt())
                    .isZero();
            office.shop.awaitEvents("tea", "payment.failed");
        }
    }

    @Test
    void aMismatchedCallbackIsInTheQueueUntilTheBillOutranksIt() {
        try (var office = new Office(WECHAT)) {
            scan(office.shop.qr("tea", WECHAT), "callback", "wrong_amount").expect(200);
            office.shop.await("tea", "paid");
            eventually(() -> assertThat(office.queue()).containsExactly("open message 0"));

            office.reconcileDay(WECHAT);

            assertThat(office.queue()).containsExactly("healed message 0");
        }
    }
}
