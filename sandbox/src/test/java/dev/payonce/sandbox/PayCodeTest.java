package dev.payonce.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class PayCodeTest {
    @AutoClose
    private final Shop shop = new Shop();

    private final Control control = Control.shared();
    private final String number = Control.newNumber();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # provider | behaviour          | answer                       | query          | charged | reversal | query then
            wechat   | pay                  | SUCCESS                      | SUCCESS        | 1850 | echoed | REVOKED
            wechat   | decline              | NOTENOUGH                    | PAYERROR       | 0    | echoed | REVOKED
            wechat   | risk_refused         | RULE_LIMIT                   | PAYERROR       | 0    | echoed | REVOKED
            wechat   | never_confirms       | USERPAYING                   | USERPAYING     | 0    | echoed | REVOKED
            wechat   | pays_before_reversal | USERPAYING                   | USERPAYING     | 1850 | echoed | REVOKED
            wechat   | charge_then_error    | SYSTEM_ERROR                 | SUCCESS        | 1850 | echoed | REVOKED
            wechat   | unknown_status       | UNDER_REVIEW                 | SUCCESS        | 1850 | echoed | REVOKED
            wechat   | slow                 | SUCCESS                      | SUCCESS        | 1850 | echoed | REVOKED
            alipay   | pay                  | 10000                        | TRADE_SUCCESS  | 1850 | refund | TRADE_CLOSED
            alipay   | decline              | ACQ.BUYER_BALANCE_NOT_ENOUGH | TRADE_CLOSED   | 0    | close  | TRADE_CLOSED
            alipay   | risk_refused         | ACQ.PAYMENT_REQUEST_HAS_RISK | TRADE_CLOSED   | 0    | close  | TRADE_CLOSED
            alipay   | never_confirms       | 10003                        | WAIT_BUYER_PAY | 0    | close  | TRADE_CLOSED
            alipay   | pays_before_reversal | 10003                        | WAIT_BUYER_PAY | 1850 | refund | TRADE_CLOSED
            alipay   | charge_then_error    | isp.unknow-error             | TRADE_SUCCESS  | 1850 | refund | TRADE_CLOSED
            alipay   | unknown_status       | 10099                        | TRADE_SUCCESS  | 1850 | refund | TRADE_CLOSED
            unionpay | pay                  | 00                           | 00/00          | 1850 | 00     | 00/01
            unionpay | decline              | 64                           | 00/64          | 0    | 00     | 00/01
            unionpay | risk_refused         | 38                           | 00/38          | 0    | 00     | 00/01
            unionpay | never_confirms       | 00                           | 00/05          | 0    | 00     | 00/01
            unionpay | pays_before_reversal | 00                           | 00/05          | 1850 | 00     | 00/01
            unionpay | charge_then_error    | 04                           | 00/00          | 1850 | 00     | 00/01
            unionpay | unknown_status       | Z9                           | 00/00          | 1850 | 00     | 00/01
            """)
    void eachBehaviourIsToldInTheProvidersWordsAndAReversalReturnsWhatWasTaken(
            String provider,
            String behaviour,
            String answer,
            String query,
            long charged,
            String reversal,
            String queryThen) {
        Merchant merchant = Merchant.of(provider, shop);

        assertThat(merchant.pay(number, 1850, merchant.payCode(behaviour))).isEqualTo(answer);
        assertThat(merchant.query(number)).isEqualTo(query);
        assertThat(merchant.reverse(number)).isEqualTo(reversal);
        assertThat(merchant.reverse(number)).isEqualTo(reversal);
        assertThat(merchant.query(number)).isEqualTo(queryThen);

        JsonNode trade = control.trade(number);
        assertThat(trade.path("charged").asLong()).isEqualTo(charged);
        assertThat(trade.path("returned").asLong()).isEqualTo(charged);
        assertThat(trade.path("calls").toString()).contains("\"pay\":1", "\"query\":2", "\"reverse\":2");
    }

    @ParameterizedTest
    @CsvSource({
        "wechat,ORDERPAID,AUTH_CODE_INVALID",
        "alipay,ACQ.TRADE_HAS_SUCCESS,ACQ.PAYMENT_AUTH_CODE_INVALID",
        "unionpay,12,30"
    })
    void aCodePaysOnlyOnce(String provider, String repeated, String spent) {
        Merchant merchant = Merchant.of(provider, shop);
        String code = merchant.payCode("pay");
        merchant.pay(number, 1850, code);

        assertThat(merchant.pay(number, 1850, code)).isEqualTo(repeated);
        assertThat(merchant.pay(Control.newNumber(), 1850, code)).isEqualTo(spent);

        assertThat(control.trades("payee=" + merchant.payee)).hasSize(1);
        JsonNode trade = control.trades("pay_code=" + code).get(0);
        assertThat(trade.path("calls").path("pay").asInt()).isEqualTo(3);
        assertThat(trade.path("hops").findValuesAsString("name"))
                .containsExactly("received", "clearing", "risk_check", "freeze", "debit");
    }

    @ParameterizedTest
    @CsvSource({"wechat,OUT_TRADE_NO_USED", "alipay,ACQ.CONTEXT_INCONSISTENT", "unionpay,12"})
    void aNumberCannotBeUsedOnOtherTerms(String provider, String refusal) {
        Merchant merchant = Merchant.of(provider, shop);
        String used = merchant.paid(1850);

        assertThat(merchant.pay(used, 1900, merchant.payCode("pay"))).isEqualTo(refusal);
        assertThat(control.trade(used).path("charged").asLong()).isEqualTo(1850);
    }

    @Test
    void oneCodeSentUnderManyNumbersAtOnceIsChargedOnce() {
        Merchant merchant = Merchant.of("wechat", shop);
        String code = merchant.payCode("pay");

        assertThat(AtOnce.run(12, () -> merchant.pay(Control.newNumber(), 1850, code)))
                .containsOnlyOnce("SUCCESS");
        assertThat(control.trades("payee=" + merchant.payee)).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"wechat,SUCCESS", "alipay,TRADE_SUCCESS", "unionpay,00/00"})
    void aPayerWhoNeedsAPinPaysLater(String provider, String paid) {
        Merchant merchant = Merchant.of(provider, shop);
        merchant.pay(number, 1850, merchant.payCode("needs_pin"));

        await().until(() -> merchant.query(number).equals(paid));
        JsonNode trade = control.trade(number);
        assertThat(Instant.parse(trade.path("paid_at").asString()))
                .isAfter(Instant.parse(trade.path("created_at").asString()).plusMillis(40));
    }

    @ParameterizedTest
    @CsvSource({"wechat,ORDER_NOT_EXIST,ORDER_NOT_EXIST", "alipay,ACQ.TRADE_NOT_EXIST,no action", "unionpay,34,35"})
    void aLostRequestLeavesNoTradeButALateOneLandsAfterTheReversal(String provider, String query, String reversal) {
        Merchant merchant = Merchant.of(provider, shop);
        String lost = merchant.payCode("lost_request");
        String late = merchant.payCode("late_request");

        assertThatThrownBy(() -> merchant.pay(number, 1850, lost)).isInstanceOf(RuntimeException.class);
        assertThat(merchant.query(number)).isEqualTo(query);
        assertThat(merchant.reverse(number)).isEqualTo(reversal);
        assertThat(control.trades("pay_code=" + lost)).isEmpty();

        assertThatThrownBy(() -> merchant.pay(number, 1850, late)).isInstanceOf(RuntimeException.class);
        await().until(() ->
                control.trades("pay_code=" + late).path(0).path("charged").asLong(0) == 1850);
    }

    @ParameterizedTest
    @ValueSource(strings = {"wechat", "alipay", "unionpay"})
    void aSpoiltAnswerIsUselessThoughThePayerWasCharged(String provider) {
        Merchant merchant = Merchant.of(provider, shop);
        for (String behaviour : List.of("charge_then_hang", "half_answer", "junk", "bad_signature", "unsigned")) {
            String code = merchant.payCode(behaviour);

            assertThatThrownBy(() -> merchant.pay(Control.newNumber(), 1850, code), behaviour)
                    .isInstanceOf(RuntimeException.class);
            assertThat(control.trades("pay_code=" + code)
                            .path(0)
                            .path("charged")
                            .asLong())
                    .as(behaviour)
                    .isEqualTo(1850);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            wechat   | ORDER_NOT_EXIST     | FREQUENCY_LIMITED    | SIGN_ERROR            | NO_AUTH                | SUCCESS
            alipay   | ACQ.TRADE_NOT_EXIST | isv.app-call-limited | isv.invalid-signature | ACQ.CANCEL_NOT_ALLOWED | TRADE_SUCCESS
            unionpay | 34                  | 37                   | 11                    | 36                     | 00/00
            """)
    void faultsAreUsedUpInOrderAndRefusalsHaveNoEffect(
            String provider, String notFound, String throttled, String auth, String refused, String paid) {
        Merchant merchant = Merchant.of(provider, shop);
        Merchant neighbour = Merchant.of(provider, shop);
        String sale = merchant.paid(1850);
        merchant.fault("query", "not_found", 2, 0);
        merchant.fault("reverse", "refused", -1, 0);
        merchant.fault("any", "throttled", 1, 0);
        merchant.fault("query", "auth_error", 1, 0);

        assertThat(neighbour.query(neighbour.paid(1))).isEqualTo(paid);
        assertThat(List.of(merchant.reverse(sale), merchant.reverse(sale))).containsOnly(refused);
        assertThat(Stream.generate(() -> merchant.query(sale)).limit(5))
                .containsExactly(notFound, notFound, throttled, auth, paid);

        Control.ok(control.send("DELETE", "/sandbox/faults?payee=" + merchant.payee, ""));
        merchant.reverse(sale);
        assertThat(control.trade(sale).path("returned").asLong()).isEqualTo(1850);
    }
}
