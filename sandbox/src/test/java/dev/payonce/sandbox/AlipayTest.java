package dev.payonce.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import com.alipay.api.AlipayApiException;
import com.alipay.api.request.AlipaySystemOauthTokenRequest;
import com.alipay.api.request.AlipayTradeAppPayRequest;
import com.alipay.api.request.AlipayTradeCloseRequest;
import com.alipay.api.request.AlipayTradeCreateRequest;
import com.alipay.api.request.AlipayTradePagePayRequest;
import com.alipay.api.request.AlipayTradePrecreateRequest;
import com.alipay.api.request.AlipayTradeWapPayRequest;
import java.security.KeyPairGenerator;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Alipay's official SDK against the sandbox, in both signing modes. */
@ParameterizedClass
@ValueSource(strings = {"key", "certificate"})
class AlipayTest {
    @AutoClose
    private final Shop shop = new Shop();

    private final Control control = Control.shared();
    private final String number = Control.newNumber();
    private final String mode;
    private final AlipayMerchant merchant;

    AlipayTest(String mode) {
        this.mode = mode;
        merchant = new AlipayMerchant(control, Control.newNumber(), mode, shop.url());
    }

    @ParameterizedTest
    @ValueSource(strings = {"utf-8", "GBK"})
    void aQrOrderIsNoTradeUntilScannedAndIsClosedByAFullRefund(String charset) {
        merchant.config.setCharset(charset);
        String code = merchant.order(number, 1990);
        assertThat(merchant.trade(number).getSubMsg()).isEqualTo("交易不存在");

        Control.ok(control.post("scans", "qr_code", code, "behaviour", "coupon"));
        assertThat(merchant.verified(shop.next().body()))
                .containsEntry("trade_status", "TRADE_SUCCESS")
                .containsEntry("subject", "奶茶")
                .containsEntry("total_amount", "19.90")
                .containsEntry("buyer_pay_amount", "17.91");

        merchant.refund(number, 1990, "r1", 3);
        assertThat(merchant.verified(shop.next().body()))
                .containsEntry("trade_status", "TRADE_SUCCESS")
                .containsEntry("out_biz_no", "r1")
                .containsEntry("refund_fee", "0.03");
        merchant.refund(number, 1990, "r2", 1987);
        assertThat(merchant.verified(shop.next().body()))
                .containsEntry("trade_status", "TRADE_CLOSED")
                .containsEntry("refund_fee", "19.90");
    }

    @Test
    void anUnscannedQrCannotBeClosedButCanBeCancelled() {
        String code = merchant.order(number, 1990);

        assertThat(close()).isEqualTo("ACQ.TRADE_NOT_EXIST");
        assertThat(merchant.reverse(number)).isEqualTo("no action");
        assertThat(control.post("scans", "qr_code", code).statusCode()).isEqualTo(409);
    }

    @Test
    void onlyTheExactWordAcknowledges() {
        merchant.order(number, 1990);
        shop.acknowledgement = "success\n";

        assertThat(Control.ok(control.post("callbacks", "number", number))
                        .path("acknowledged")
                        .asBoolean())
                .isFalse();
    }

    @Test
    void aRotatedCertificateIsDownloadedAndTrustedByTheSdk() {
        String sale = merchant.paid(1990);
        String before = merchant.trade(sale).getBody();

        int status = control.post("rotations", "payee", merchant.payee).statusCode();

        assertThat(status).isEqualTo(mode.equals("key") ? 409 : 200);
        assertThat(merchant.trade(sale).getBody().equals(before)).isEqualTo(mode.equals("key"));
    }

    @Test
    void aRequestSignedWithAnotherKeyIsRefused() throws NoSuchAlgorithmException {
        var rsa = KeyPairGenerator.getInstance("RSA");
        rsa.initialize(2048);
        merchant.config.setPrivateKey(Base64.getEncoder()
                .encodeToString(rsa.generateKeyPair().getPrivate().getEncoded()));

        assertThat(merchant.order(number, 1990)).isEqualTo("isv.invalid-signature");
        assertThat(control.trades("number=" + number)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "total_amount,19.901",
        "total_amount,0.00",
        "out_trade_no,a-b",
        "timeout_express,16d",
        "time_expire,soon"
    })
    void aMalformedOrderIsRefusedByName(String field, String value) {
        var request = new AlipayTradePrecreateRequest();
        request.setBizContent(AlipayMerchant.sale(number, 1990, field, value));

        assertThat(merchant.execute(request).getBody()).contains("ACQ.INVALID_PARAMETER", field);
    }

    @Test
    void aPageInTheWalletLearnsTheBuyerOnceAndCreatesATradeThatCanBeClosed() {
        String back = control.redirect(
                "GET",
                "/oauth2/publicAppAuthorize.htm?scope=auth_base&app_id=" + merchant.credential("app_id")
                        + "&redirect_uri=" + shop.url(),
                "");
        var token = new AlipaySystemOauthTokenRequest();
        token.setGrantType("authorization_code");
        token.setCode(Control.form(back).get("auth_code"));
        String buyer = merchant.execute(token).getUserId();
        assertThat(merchant.execute(token).getSubCode()).isEqualTo("isv.code-invalid");

        var create = new AlipayTradeCreateRequest();
        create.setBizContent(AlipayMerchant.sale(number, 1990, "buyer_id", buyer));
        String tradeNo = merchant.execute(create).getTradeNo();

        assertThat(merchant.query(number)).isEqualTo("WAIT_BUYER_PAY");
        assertThat(close()).isNull();
        assertThat(control.post("scans", "trade_no", tradeNo).body()).contains("it is closed");
    }

    @Test
    void aMobileWebPaymentReturnsToTheShopWithASignedResult() throws AlipayApiException {
        var request = new AlipayTradeWapPayRequest();
        request.setReturnUrl(shop.url());
        request.setNotifyUrl(shop.url());
        request.setBizContent(
                AlipayMerchant.sale(number, 1990, "product_code", "QUICK_WAP_WAY", "quit_url", shop.url() + "/quit"));
        String cashier = control.redirect(
                "GET", merchant.client().pageExecute(request, "GET").getBody(), "");

        assertThat(control.redirect("POST", cashier, "choice=cancel")).isEqualTo(shop.url() + "/quit");
        assertThat(merchant.verified(control.redirect("POST", cashier, "choice=pay")))
                .containsEntry("out_trade_no", number);
        assertThat(merchant.read(shop.next()).amountFen()).isEqualTo(1990);
    }

    @Test
    void aDesktopUrlAndAnAppOrderStringPayOnlyUnalteredAndOnce() throws AlipayApiException {
        var page = new AlipayTradePagePayRequest();
        page.setBizContent(AlipayMerchant.sale(number, 1990, "product_code", "FAST_INSTANT_TRADE_PAY"));
        var app = new AlipayTradeAppPayRequest();
        app.setBizContent(AlipayMerchant.sale(Control.newNumber(), 1990));

        for (String signed : List.of(
                merchant.client().pageExecute(page, "GET").getBody(),
                merchant.client().sdkExecute(app).getBody())) {
            assertThat(control.post("scans", "order_string", signed.replace("19.90", "0.01"))
                            .body())
                    .contains("isv.invalid-signature");
            assertThat(Control.ok(control.post("scans", "order_string", signed))
                            .path("charged")
                            .asLong())
                    .isEqualTo(1990);
            assertThat(control.post("scans", "order_string", signed).statusCode())
                    .isEqualTo(409);
        }
    }

    private String close() {
        var request = new AlipayTradeCloseRequest();
        request.setBizContent(Control.json("out_trade_no", number));
        return merchant.execute(request).getSubCode();
    }
}
