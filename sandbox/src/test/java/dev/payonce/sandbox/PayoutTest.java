package dev.payonce.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.wechat.pay.java.core.cipher.PrivacyEncryptor;
import java.io.IOException;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class PayoutTest {
    private static final long AN_HOUR_MS = 3_600_000;

    @AutoClose
    private final Shop shop = new Shop();

    private final Control control = Control.shared();

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # provider | unknown       | first             | repeat  | other amount               | query
            wechat   | NOT_FOUND       | WAIT_USER_CONFIRM | SUCCESS | INVALID_REQUEST            | SUCCESS
            alipay   | ORDER_NOT_EXIST | SUCCESS           | SUCCESS | PAYMENT_INFO_INCONSISTENCY | SUCCESS
            unionpay | 34              | 00                | 12      | 12                         | 00/00
            """)
    void aNumberPaysOnce(
            String provider, String unknown, String first, String repeat, String otherAmount, String query) {
        Merchant merchant = Merchant.of(provider, shop);

        assertThat(merchant.queryPayout("payout01")).isEqualTo(unknown);
        assertThat(AtOnce.run(4, () -> merchant.payOut("payout01", 1839)))
                .containsExactlyInAnyOrder(first, repeat, repeat, repeat);
        assertThat(merchant.payOut("payout01", 1840)).isEqualTo(otherAmount);
        merchant.fault("payout", "short_balance", 1, 0);
        assertThat(merchant.payOut("payout01", 1839)).isEqualTo(repeat);
        assertThat(merchant.queryPayout("payout01")).isEqualTo(query);

        JsonNode payout = only(merchant);
        assertThat(payout.path("paid").asLong()).isEqualTo(1839);
        assertThat(payout.path("recipient").asString()).isEqualTo(Merchant.RECIPIENT);
        assertThat(payout.path("recipient_name").asString()).isEqualTo(Merchant.RECIPIENT_NAME);
        assertThat(payout.path("calls").path("payout").asInt()).isEqualTo(6);
        assertThat(payout.path("calls").path("payout_query").asInt()).isEqualTo(1);
        assertThat(merchant.balance().path("net").asLong()).isEqualTo(-1839);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # provider | fault        | answer                   | query in the end | books     | paid out
            wechat   | processing     | PROCESSING               | SUCCESS          | succeeded | 60
            wechat   | fails_later    | PROCESSING               | FAIL             | failed    | 0
            wechat   | never_confirms | WAIT_USER_CONFIRM        | FAIL             | failed    | 0
            wechat   | bad_recipient  | FAIL                     | FAIL             | failed    | 0
            wechat   | short_balance  | NOT_ENOUGH               | NOT_FOUND        | none      | 0
            wechat   | error          | SYSTEM_ERROR             | SUCCESS          | succeeded | 60
            alipay   | processing     | DEALING                  | SUCCESS          | succeeded | 60
            alipay   | fails_later    | DEALING                  | FAIL             | failed    | 0
            alipay   | bad_recipient  | PAYEE_NOT_EXIST          | FAIL             | failed    | 0
            alipay   | short_balance  | PAYER_BALANCE_NOT_ENOUGH | ORDER_NOT_EXIST  | none      | 0
            alipay   | bounces        | SUCCESS                  | REFUND           | bounced   | 0
            alipay   | refused        | PRODUCT_NOT_SIGN         | ORDER_NOT_EXIST  | none      | 0
            unionpay | processing     | 00                       | 00/00            | succeeded | 60
            unionpay | fails_later    | 00                       | 00/30            | failed    | 0
            unionpay | bad_recipient  | 61                       | 00/61            | failed    | 0
            unionpay | short_balance  | 64                       | 34               | none      | 0
            """)
    void aScriptedPayoutEndsAsScripted(
            String provider, String fault, String answer, String query, String state, long paidOutFen) {
        Merchant merchant = Merchant.of(provider, shop);
        merchant.fault("payout", fault, 1, 50);

        assertThat(merchant.payOut("payout01", 60)).isEqualTo(answer);

        await().until(() ->
                merchant.payouts().path(0).path("state").asString("none").equals(state));
        assertThat(merchant.queryPayout("payout01")).isEqualTo(query);
        assertThat(merchant.balance().path("payouts").asLong()).isEqualTo(paidOutFen);
    }

    @ParameterizedTest
    @CsvSource({"wechat,WAIT_USER_CONFIRM,FAIL", "alipay,DEALING,FAIL", "unionpay,00/05,00/64"})
    void aQuerysFaultEndsAnOpenPayoutForGood(String provider, String open, String failed) {
        Merchant merchant = waiting(provider);
        assertThat(merchant.queryPayout("payout01")).isEqualTo(open);

        merchant.fault("payout_query", "short_balance", 1, 0);

        assertThat(merchant.queryPayout("payout01")).isEqualTo(failed);
        assertThat(end(merchant, "succeeded")).isEqualTo(409);
        assertThat(only(merchant).path("paid").asLong()).isZero();
    }

    @Test
    void wechatPayCallsBackWhenTheRecipientConfirmsAndThenCannotCancel() {
        var merchant = (WechatMerchant) waiting("wechat");

        assertThat(end(merchant, "succeeded")).isEqualTo(200);

        Map<?, ?> notice = WechatMerchant.parse(merchant.config, shop.next(), Map.class);
        assertThat(Stream.of("out_bill_no", "state", "mch_id").<Object>map(notice::get))
                .containsExactly("payout01", "SUCCESS", merchant.payee);
        assertThat(merchant.cancelPayout("payout01")).isEqualTo("INVALID_REQUEST");
        assertThat(end(merchant, "bounced")).isEqualTo(409);
    }

    @Test
    void aCancelledTransferCannotBeConfirmed() {
        var merchant = (WechatMerchant) waiting("wechat");

        assertThat(merchant.cancelPayout("payout01")).isEqualTo("CANCELLED");
        assertThat(merchant.cancelPayout("payout01")).isEqualTo("CANCELLED");

        assertThat(end(merchant, "succeeded")).isEqualTo(409);
        assertThat(merchant.queryPayout("payout01")).isEqualTo("CANCELLED");
    }

    @ParameterizedTest
    @ValueSource(strings = {"key", "certificate"})
    void wechatPayTakesANameOnlyEncryptedToItsOwnKey(String mode) {
        var merchant = new WechatMerchant(control, Control.newNumber(), mode, shop.url());
        PrivacyEncryptor encryptor = merchant.config.createEncryptor();

        assertThat(merchant.payOut("payout01", 100, Merchant.RECIPIENT_NAME)).isEqualTo("PARAM_ERROR");
        assertThat(merchant.payOut("payout01", 2000_00, null)).isEqualTo("PARAM_ERROR");
        assertThat(merchant.payOut("payout01", 9, null)).isEqualTo("PARAM_ERROR");
        assertThat(merchant.payOut("payout01", 2000_00, encryptor.encrypt("店主")))
                .isEqualTo("WAIT_USER_CONFIRM");
    }

    @Test
    void unionpayCallsBackASuccess() {
        var merchant = (UnionpayMerchant) Merchant.of("unionpay", shop);

        merchant.payOut("payout01", 60);

        assertThat(merchant.verified(Control.form(shop.next().body())))
                .containsAllEntriesOf(Map.of("txnType", "12", "orderId", "payout01", "respCode", "00", "txnAmt", "60"));
    }

    @Test
    void aBounceComesBackInALaterFundStatement() throws IOException {
        Merchant merchant = Merchant.of("alipay", shop);
        merchant.payOut("payout01", 60);
        assertThat(BillClerk.funds(merchant, merchant.nextBill())).containsExactly("转账 -60 -60");

        assertThat(end(merchant, "bounced")).isEqualTo(200);

        assertThat(BillClerk.funds(merchant, merchant.nextBill())).containsExactly("退票 60 0");
        assertThat(only(merchant).path("returned").asLong()).isEqualTo(60);
    }

    private Merchant waiting(String provider) {
        Merchant merchant = Merchant.of(provider, shop);
        merchant.fault("payout", "never_confirms", 1, AN_HOUR_MS);
        merchant.payOut("payout01", 60);
        return merchant;
    }

    private int end(Merchant merchant, String state) {
        return control.post("payout-ends", "payee", merchant.payee, "number", "payout01", "state", state)
                .statusCode();
    }

    private static JsonNode only(Merchant merchant) {
        JsonNode payouts = merchant.payouts();
        assertThat(payouts).hasSize(1);
        return payouts.get(0);
    }
}
