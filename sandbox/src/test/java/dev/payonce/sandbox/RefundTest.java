package dev.payonce.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class RefundTest {
    @AutoClose
    private final Shop shop = new Shop();

    private final Control control = Control.shared();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # provider | first | repeat | other amount                 | too much                        | query          | trade at last
            wechat   | SUCCESS | SUCCESS | INVALID_REQUEST               | INVALID_REQUEST                 | SUCCESS        | REFUND
            alipay   | Y       | N       | ACQ.DISCORDANT_REPEAT_REQUEST | ACQ.REASON_TRADE_REFUND_FEE_ERR | REFUND_SUCCESS | TRADE_CLOSED
            unionpay | 00      | 12      | 12                            | 36                              | 00/00          | 00/00
            """)
    void aNumberRefundsOnceAndPartsNeverExceedTheTotal(
            String provider,
            String first,
            String repeat,
            String otherAmount,
            String tooMuch,
            String query,
            String atLast) {
        Merchant merchant = Merchant.of(provider, shop);
        String sale = merchant.paid(100);

        assertThat(merchant.refund(sale, 100, "refund01", 60)).isEqualTo(first);
        assertThat(merchant.refund(sale, 100, "refund01", 60)).isEqualTo(repeat);
        assertThat(merchant.refund(sale, 100, "refund01", 40)).isEqualTo(otherAmount);
        assertThat(merchant.refund(sale, 100, "refund02", 41)).isEqualTo(tooMuch);
        assertThat(merchant.queryRefund(sale, "refund01")).isEqualTo(query);
        assertThat(control.trade(sale).path("returned").asLong()).isEqualTo(60);

        assertThat(merchant.refund(sale, 100, "refund02", 40)).isEqualTo(first);
        assertThat(merchant.query(sale)).isEqualTo(atLast);
        merchant.reverse(sale);
        JsonNode trade = control.trade(sale);
        assertThat(trade.path("state").asString()).isEqualTo("paid");
        assertThat(trade.path("returned").asLong()).isEqualTo(100);
        assertThat(trade.path("calls").path("refund_query").asInt()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({"wechat,SUCCESS", "alipay,Y", "unionpay,00"})
    void ofTenRefundsAtOnceOnlyOneFits(String provider, String accepted) {
        Merchant merchant = Merchant.of(provider, shop);
        String sale = merchant.paid(100);

        assertThat(AtOnce.run(10, () -> merchant.refund(sale, 100, Control.newNumber(), 60)))
                .containsOnlyOnce(accepted);
        assertThat(control.trade(sale).path("returned").asLong()).isEqualTo(60);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # provider | fault       | answer                        | query in the end    | books     | returned
            wechat   | processing    | PROCESSING                    | SUCCESS             | succeeded | 60
            wechat   | fails_later   | PROCESSING                    | CLOSED              | failed    | 0
            wechat   | abnormal      | ABNORMAL                      | ABNORMAL            | abnormal  | 0
            wechat   | short_balance | NOT_ENOUGH                    | RESOURCE_NOT_EXISTS | none      | 0
            alipay   | processing    | N                             | REFUND_SUCCESS      | succeeded | 60
            alipay   | fails_later   | N                             | no status           | failed    | 0
            alipay   | short_balance | ACQ.SELLER_BALANCE_NOT_ENOUGH | no status           | none      | 0
            unionpay | processing    | 00                            | 00/00               | succeeded | 60
            unionpay | fails_later   | 00                            | 00/01               | failed    | 0
            unionpay | short_balance | 64                            | 34                  | none      | 0
            """)
    void aScriptedRefundEndsAsScripted(
            String provider, String fault, String answer, String query, String state, long returned) {
        Merchant merchant = Merchant.of(provider, shop);
        String sale = merchant.paid(100);
        merchant.fault("refund", fault, 1, 50);

        assertThat(merchant.refund(sale, 100, "refund01", 60)).isEqualTo(answer);

        await().until(() -> control.trade(sale)
                .path("refunds")
                .path(0)
                .path("state")
                .asString("none")
                .equals(state));
        assertThat(merchant.queryRefund(sale, "refund01")).isEqualTo(query);
        assertThat(control.trade(sale).path("returned").asLong()).isEqualTo(returned);
    }

    @ParameterizedTest
    @CsvSource({"wechat,RESOURCE_NOT_EXISTS", "alipay,ACQ.TRADE_HAS_CLOSE", "unionpay,35"})
    void aReversedPaymentCannotBeRefundedToo(String provider, String refusal) {
        Merchant merchant = Merchant.of(provider, shop);
        String sale = merchant.paid(100);
        merchant.reverse(sale);

        assertThat(merchant.refund(sale, 100, "refund01", 100)).isEqualTo(refusal);
    }
}
