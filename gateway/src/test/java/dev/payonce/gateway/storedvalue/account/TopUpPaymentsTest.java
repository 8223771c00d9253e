package dev.payonce.gateway.storedvalue.account;

import static dev.payonce.gateway.storedvalue.account.Cards.refused;
import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.atOnce;
import static dev.payonce.gateway.support.Shop.payCode;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.acquiring.fx.Border;
import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@Audited
class TopUpPaymentsTest {
    private static final Map<String, Object> TO_A = fields("account_no", "A");

    private final Shop shop = new Shop(WECHAT);
    private final Cards cards = new Cards(shop);

    @BeforeEach
    void openAccount() {
        cards.open("A", "credit_limit", 5000).expect(201);
    }

    @AfterEach
    void closeShop() {
        shop.close();
    }

    @Test
    void theAccountIsCreditedOnceAndOnlyWhenThePaymentIsPaid() {
        shop.pay("P", "top_up", TO_A, "pay_code", payCode(WECHAT, "decline")).expect(201);
        shop.await("P", "failed");
        assertThat(cards.statement("A")).isEmpty();

        Map<String, Object> again = Shop.sale("P", "top_up", TO_A, "pay_code", payCode(WECHAT, "pay"));
        atOnce(10, i -> cards.node(i).api().post("/v1/payments", again));

        assertThat(shop.await("P", "paid").get("top_up/account_no")).isEqualTo("A");
        assertThat(cards.statement("A")).containsExactly("top_up P 1850 1850 0 0");
        assertThat(shop.pay("P").expect(422).get("field")).isEqualTo("top_up");
    }

    @Test
    void aTopUpThatCouldNotBeCreditedIsRefusedBeforeAnyoneIsCharged() {
        cards.open("yen", "currency", "JPY").expect(201);
        cards.act("A", "close").expect(200);

        refused(shop.pay("P", "top_up", fields("account_no", "nobody")), 404, "not_found");
        refused(shop.pay("P", "top_up", fields("account_no", "yen")), 409, "currency_mismatch");
        refused(shop.pay("P", "top_up", TO_A), 409, "account_closed");
        assertThat(shop.pay("P", "top_up", TO_A, "voucher_code", "SPRING")
                        .expect(400)
                        .get("field"))
                .isEqualTo("voucher_code");
        shop.api.get("/v1/payments/P").expect(404);
    }

    @Test
    void aRefundTakesTheMoneyBackFirstAndNeverFromCredit() {
        shop.paid("P", WECHAT, "top_up", TO_A);
        cards.spend("tea", "A", 1000);

        refused(shop.refund("R", "P", 851), 409, "insufficient_funds");
        Map<String, Object> refund = fields("refund_no", "R", "order_no", "P", "amount", 850);
        assertThat(atOnce(
                        12, i -> cards.node(i).api().post("/v1/refunds", refund).status()))
                .containsOnly(200, 201)
                .containsOnlyOnce(201);

        shop.awaitRefund("R", "succeeded");
        assertThat(cards.statement("A")).endsWith("top_up_refunded P -850 0 0 0");
        assertThat(shop.kept()).isEqualTo(1000);
    }

    @Test
    void anAccountInAnotherCurrencyIsCreditedAndRefundedInItsOwn() {
        Border.setMargin(shop, 0);
        cards.open("yen", "currency", "JPY").expect(201);

        shop.paid("P", WECHAT, Border.priced(2000, "JPY", "top_up", fields("account_no", "yen")));
        shop.refund("R", "P", 400).expect(201);
        shop.awaitRefund("R", "succeeded");

        assertThat(cards.statement("yen")).containsExactly("top_up P 2000 2000 0 0", "top_up_refunded P -400 1600 0 0");
        assertThat(shop.kept()).isEqualTo(7600);
    }

    @Test
    void ofARefundAndAWithdrawalOfTheSameMoneyOnlyOneHappens() {
        shop.paid("P", WECHAT, "top_up", TO_A);

        List<Answer> answers = atOnce(
                8,
                i -> i % 2 == 0
                        ? shop.refund("R" + i, "P", 1850)
                        : cards.node(i).withdraw("W" + i, "A", 1850));

        assertThat(answers).map(Answer::status).containsOnly(201, 409).containsOnlyOnce(201);
        assertThat(cards.standing("A")).isEqualTo("active 0 0 0");
    }

    @Test
    void aRefundThatFailsPutsTheMoneyBack() {
        shop.paid("P", WECHAT, "top_up", TO_A);
        shop.fault(WECHAT, "refund", "fails_later", 1, "after_ms", 200);

        shop.refund("R", "P", 1850).expect(201);

        shop.awaitRefund("R", "failed");
        assertThat(cards.statement("A")).endsWith("top_up_refunded P -1850 0 0 0", "top_up_restored P 1850 1850 0 0");
    }

    @Test
    void moneyThatArrivesAfterClosingIsKeptReportedAndCanLeave() {
        Answer payment = shop.qr("P", WECHAT, "top_up", TO_A);
        cards.act("A", "close").expect(200);

        Shop.scan(payment).expect(200);
        shop.await("P", "paid");

        assertThat(cards.standing("A")).isEqualTo("closed 1850 0 0");
        assertThat(cards.act("A", "close").expect(200).get("balance")).isEqualTo("1850");
        for (int day = 1; day <= 2; day++) {
            shop.areas.storedValue.dailyCreditJob.run(shop.id, LocalDate.of(2024, 1, day));
        }
        assertThat(shop.alerts()).containsExactly(Alert.Kind.MONEY_IN_CLOSED_ACCOUNT);
        shop.refund("R", "P", 1000).expect(201);
        cards.withdraw("W", "A", 850).expect(201);
        assertThat(cards.standing("A")).isEqualTo("closed 0 0 0");
        shop.awaitCleared(Alert.Kind.MONEY_IN_CLOSED_ACCOUNT);
    }
}
