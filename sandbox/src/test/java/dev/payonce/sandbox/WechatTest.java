package dev.payonce.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.wechat.pay.java.core.exception.ServiceException;
import com.wechat.pay.java.core.util.GsonUtil;
import com.wechat.pay.java.service.payments.app.AppServiceExtension;
import com.wechat.pay.java.service.payments.h5.H5Service;
import com.wechat.pay.java.service.payments.jsapi.JsapiServiceExtension;
import com.wechat.pay.java.service.payments.model.Transaction;
import com.wechat.pay.java.service.payments.nativepay.model.CloseOrderRequest;
import com.wechat.pay.java.service.payments.nativepay.model.QueryOrderByIdRequest;
import com.wechat.pay.java.service.refund.model.RefundNotification;
import com.wechat.pay.java.service.refund.model.Status;
import dev.payonce.sandbox.store.Json;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/** WeChat Pay's official SDK against the sandbox. */
class WechatTest {
    @AutoClose
    private final Shop shop = new Shop();

    private final Control control = Control.shared();
    private final String number = Control.newNumber();
    private final WechatMerchant merchant = merchant("key");

    @ParameterizedTest
    @ValueSource(strings = {"key", "certificate"})
    void aQrOrderIsPaidQueriedAndRefunded(String mode) {
        var seller = merchant(mode);
        String code = seller.order(number, 1850);
        assertThat(code).startsWith("weixin://wxpay/bizpayurl?pr=");
        assertThat(seller.query(number)).isEqualTo("NOTPAY");

        Control.ok(control.post("scans", "qr_code", code, "behaviour", "coupon"));
        Transaction paid = WechatMerchant.parse(seller.config, shop.next(), Transaction.class);
        assertThat(paid.getAmount().getTotal()).isEqualTo(1850);
        assertThat(paid.getAmount().getPayerTotal()).isEqualTo(1665);
        var byId = new QueryOrderByIdRequest();
        byId.setMchid(seller.payee);
        byId.setTransactionId(paid.getTransactionId());
        assertThat(seller.orders.queryOrderById(byId).getOutTradeNo()).isEqualTo(number);

        assertThat(seller.refund(number, 1850, "r|1@a", 1000)).isEqualTo("SUCCESS");
        assertThat(seller.queryRefund(number, "r|1@a")).isEqualTo("SUCCESS");
        var refund = WechatMerchant.parse(seller.config, shop.next(), RefundNotification.class);
        assertThat(refund.getRefundStatus()).isEqualTo(Status.SUCCESS);
        assertThat(refund.getAmount().getPayerRefund()).isEqualTo(900);
    }

    @Test
    void aClosedOrderTakesMoneyOnlyByForceAndIsThenRefundable() {
        String code = merchant.order(number, 1850);
        var close = new CloseOrderRequest();
        close.setMchid(merchant.payee);
        close.setOutTradeNo(number);
        merchant.orders.closeOrder(close);
        merchant.orders.closeOrder(close);

        assertThat(merchant.order(number, 1850)).isEqualTo("ORDER_CLOSED");
        assertThat(control.post("scans", "qr_code", code).statusCode()).isEqualTo(409);
        Control.ok(control.post("scans", "qr_code", code, "force", true));
        assertThatThrownBy(() -> merchant.orders.closeOrder(close)).hasMessageContaining("ORDERPAID");
        assertThat(merchant.refund(number, 1850, "r1", 1850)).isEqualTo("SUCCESS");
    }

    @Test
    void repeatingAnOrderReplacesItsCode() {
        String first = merchant.order(number, 1850);
        String second = merchant.order(number, 1850);

        assertThat(control.post("scans", "qr_code", first).statusCode()).isEqualTo(409);
        Control.ok(control.post("scans", "qr_code", second));
    }

    @Test
    void aWrongAmountIsWellSigned() {
        String sale = merchant.paid(1850);
        merchant.fault("query", "wrong_amount", 1, 0);

        assertThat(merchant.transaction(sale).getAmount().getTotal()).isEqualTo(1851);
    }

    @ParameterizedTest
    @CsvSource({"key,PUB_KEY_ID_.*", "certificate,[0-9A-F]{40}"})
    void afterARotationCallbacksAlternateBetweenSigners(String mode, String oldSerial) {
        var seller = merchant(mode);
        Control.ok(control.post("scans", "qr_code", seller.order(number, 1850)));
        shop.next();

        Control.ok(control.post("rotations", "payee", seller.payee, "alternate", true));
        Control.ok(control.post("callbacks", "number", number));
        Control.ok(control.post("callbacks", "number", number, "state", "failed"));
        Shop.Callback byNew = shop.next();
        Shop.Callback byOld = shop.next();

        assertThatThrownBy(() -> seller.read(byNew)).hasMessageContaining("signature verification failed");
        assertThat(WechatMerchant.parse(seller.certificateConfig(), byNew, Transaction.class)
                        .getAttach())
                .isEqualTo(number);
        assertThat(byOld.headers().getFirst("Wechatpay-Serial")).matches(oldSerial);
        assertThat(WechatMerchant.parse(seller.config, byOld, Transaction.class).getTradeState())
                .isEqualTo(Transaction.TradeStateEnum.PAYERROR);
        assertThat(seller.query(number)).isEqualTo("SUCCESS");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            colour       | "red"                  | /body/colour is not defined
            attach       | null                   | /body/attach must not be null
            out_trade_no | "a b c d"              | /body/out_trade_no must be
            amount       | {"total":18.5}         | /body/amount/total must be
            amount       | {}                     | /body/amount/total is required
            notify_url   | "http://127.0.0.1/?a"  | /body/notify_url must be
            time_expire  | "2030-01-01 00:00:00"  | /body/time_expire must be
            mchid        | "1"                    | /body/mchid is not the signer
            appid        | "wx1"                  | APPID_MCHID_NOT_MATCH
            """)
    void aMalformedOrderIsRefusedByName(String field, String value, String complaint) {
        String body = order().set(field, Json.MAPPER.readTree(value)).toString();

        assertThatThrownBy(() -> merchant.post("/v3/pay/transactions/native", body))
                .isInstanceOf(ServiceException.class)
                .hasMessageContaining(complaint);
        assertThat(control.trades("payee=" + merchant.payee)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"0,'',200", "0,' ',401", "-400,'',401", "400,'',401"})
    void onlyACurrentSignatureOverTheExactBodyIsTaken(long clockErrorS, String addedAfterSigning, int status) {
        String path = "/v3/pay/transactions/native";
        long time = Instant.now().getEpochSecond() + clockErrorS;
        String signature = merchant.config
                .createSigner()
                .sign("POST\n" + path + "\n" + time + "\nn\n" + order() + "\n")
                .getSign();
        String authorization =
                "WECHATPAY2-SHA256-RSA2048 signature=\"%s\",mchid=\"%s\",nonce_str=\"n\",timestamp=\"%d\",serial_no=\"%s\""
                        .formatted(signature, merchant.payee, time, merchant.credential("serial_no"));

        var answer = control.send(
                "POST",
                path,
                order() + addedAfterSigning,
                "Authorization",
                authorization,
                "Accept",
                "application/json",
                "Content-Type",
                "application/json");

        assertThat(answer.statusCode()).isEqualTo(status);
        assertThat(control.trades("number=" + number)).hasSize(status == 200 ? 1 : 0);
    }

    @Test
    void aPageLearnsTheOpenidOnceAndPaysWithSignedParameters() {
        String app = "?appid=" + merchant.credential("app_id");
        String back = control.redirect(
                "GET",
                "/connect/oauth2/authorize" + app + "&response_type=code&scope=snsapi_base&state=s1&redirect_uri="
                        + shop.url(),
                "");
        assertThat(back).startsWith(shop.url() + "?code=").endsWith("&state=s1");
        String redeem = "/sns/oauth2/access_token" + app + "&grant_type=authorization_code&secret="
                + merchant.credential("app_secret") + "&code="
                + Control.form(back).get("code");
        String openid =
                Control.ok(control.send("GET", redeem, "")).required("openid").asString();
        assertThat(control.send("GET", redeem, "").body()).contains("40029");

        ObjectNode order = order().putPOJO("payer", Map.of("openid", openid));
        var service = new JsapiServiceExtension.Builder()
                .config(merchant.config)
                .httpClient(merchant.http)
                .build();

        paysOnlyUnaltered(service.prepayWithRequestPayment(
                as(order, com.wechat.pay.java.service.payments.jsapi.model.PrepayRequest.class)));
        assertThat(merchant.transaction(number).getTradeType()).isEqualTo(Transaction.TradeTypeEnum.JSAPI);
    }

    @Test
    void aMiniProgramNeedsTheAppSecretForItsOpenid() {
        String redeem = "/sns/jscode2session?appid=" + merchant.credential("app_id")
                + "&grant_type=authorization_code&js_code=abc&secret=";

        assertThat(control.send("GET", redeem + "wrong", "").body()).contains("40125");
        assertThat(control.send("GET", redeem + merchant.credential("app_secret"), "")
                        .body())
                .contains("openid", "session_key");
    }

    @Test
    void anAppPaysWithSignedParameters() {
        var service = new AppServiceExtension.Builder()
                .config(merchant.config)
                .httpClient(merchant.http)
                .build();

        paysOnlyUnaltered(service.prepayWithRequestPayment(
                as(order(), com.wechat.pay.java.service.payments.app.model.PrepayRequest.class)));
        assertThat(merchant.transaction(number).getTradeType()).isEqualTo(Transaction.TradeTypeEnum.APP);
    }

    @Test
    void theCashierCanChargeAndStillShowAnError() {
        ObjectNode order =
                order().putPOJO("scene_info", Map.of("payer_client_ip", "127.0.0.1", "h5_info", Map.of("type", "Wap")));
        var request = as(order, com.wechat.pay.java.service.payments.h5.model.PrepayRequest.class);
        String page = new H5Service.Builder()
                        .httpClient(merchant.http)
                        .build()
                        .prepay(request)
                        .getH5Url() + "&redirect_url=" + shop.url();

        assertThat(control.send("GET", page, "").body())
                .contains("&lt;b&gt;奶茶", "¥18.50", "id=\"pay\"", "id=\"pay-with-error\"", "id=\"cancel\"");
        assertThat(control.redirect("POST", page, "choice=cancel")).isEqualTo(shop.url());
        assertThat(merchant.query(number)).isEqualTo("NOTPAY");

        assertThat(control.send("POST", page, "choice=pay-with-error").body()).contains("id=\"error\"", "id=\"back\"");
        assertThat(merchant.query(number)).isEqualTo("SUCCESS");
        assertThat(control.send("POST", page, "choice=pay").body()).contains("already paid");
        shop.staysQuiet();
    }

    private void paysOnlyUnaltered(Object signedBySdk) {
        var parameters =
                (ObjectNode) Json.MAPPER.readTree(GsonUtil.toJson(signedBySdk).replace("packageVal", "package"));

        assertThat(control.post("scans", "pay_params", parameters.deepCopy().put("nonceStr", "other"))
                        .body())
                .contains("signature");
        Control.ok(control.post("scans", "pay_params", parameters));
    }

    private WechatMerchant merchant(String mode) {
        return new WechatMerchant(control, Control.newNumber(), mode, shop.url());
    }

    private ObjectNode order() {
        return Json.object()
                .put("appid", merchant.credential("app_id"))
                .put("mchid", merchant.payee)
                .put("description", "<b>奶茶")
                .put("out_trade_no", number)
                .put("notify_url", shop.url())
                .putPOJO("amount", Map.of("total", 1850));
    }

    private static <T> T as(ObjectNode order, Class<T> sdkModel) {
        return GsonUtil.getGson().fromJson(order.toString(), sdkModel);
    }
}
