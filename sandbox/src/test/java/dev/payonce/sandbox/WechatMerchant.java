package dev.payonce.sandbox;

import com.wechat.pay.java.core.Config;
import com.wechat.pay.java.core.RSAAutoCertificateConfig;
import com.wechat.pay.java.core.RSAPublicKeyConfig;
import com.wechat.pay.java.core.exception.ServiceException;
import com.wechat.pay.java.core.http.DefaultHttpClientBuilder;
import com.wechat.pay.java.core.http.HttpClient;
import com.wechat.pay.java.core.http.HttpMethod;
import com.wechat.pay.java.core.http.HttpRequest;
import com.wechat.pay.java.core.http.JsonRequestBody;
import com.wechat.pay.java.core.http.JsonResponseBody;
import com.wechat.pay.java.core.notification.NotificationConfig;
import com.wechat.pay.java.core.notification.NotificationParser;
import com.wechat.pay.java.core.notification.RequestParam;
import com.wechat.pay.java.service.payments.model.Transaction;
import com.wechat.pay.java.service.payments.nativepay.NativePayService;
import com.wechat.pay.java.service.payments.nativepay.model.Amount;
import com.wechat.pay.java.service.payments.nativepay.model.PrepayRequest;
import com.wechat.pay.java.service.payments.nativepay.model.QueryOrderByOutTradeNoRequest;
import com.wechat.pay.java.service.refund.RefundService;
import com.wechat.pay.java.service.refund.model.AmountReq;
import com.wechat.pay.java.service.refund.model.CreateRequest;
import com.wechat.pay.java.service.refund.model.QueryByOutRefundNoRequest;
import dev.payonce.sandbox.store.Json;
import java.net.InetAddress;
import java.net.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** WeChat Pay's official SDK. It has no service for pay codes or transfer bills, so those go through its signing client. */
final class WechatMerchant extends Merchant {
    private static final String TRANSFERS = "/v3/fund-app/mch-transfer/transfer-bills";

    final Config config;
    final HttpClient http;
    final NativePayService orders;
    private final RefundService refunds;

    WechatMerchant(Control control, String name, String mode, String notifyUrl) {
        super(control, "wechat", name, mode, notifyUrl);
        config = mode.equals("key") ? publicKeyConfig() : certificateConfig();
        http = confined().config(config).build();
        orders = new NativePayService.Builder().httpClient(http).build();
        refunds = new RefundService.Builder().httpClient(http).build();
    }

    private Config publicKeyConfig() {
        return new RSAPublicKeyConfig.Builder()
                .merchantId(payee)
                .merchantSerialNumber(credential("serial_no"))
                .privateKey(credential("private_key"))
                .apiV3Key(credential("api_v3_key"))
                .publicKeyId(credential("public_key_id"))
                .publicKey(credential("public_key"))
                .build();
    }

    /** Downloads the platform's certificates. */
    RSAAutoCertificateConfig certificateConfig() {
        return new RSAAutoCertificateConfig.Builder()
                .merchantId(payee)
                .merchantSerialNumber(credential("serial_no"))
                .privateKey(credential("private_key"))
                .apiV3Key(credential("api_v3_key"))
                .httpClientBuilder(confined())
                .build();
    }

    /** Every request is turned to the sandbox; and should one slip by, every name resolves to loopback. */
    private DefaultHttpClientBuilder confined() {
        return new DefaultHttpClientBuilder()
                .disableRetryOnConnectionFailure()
                .okHttpClient(new OkHttpClient.Builder()
                        .proxy(Proxy.NO_PROXY)
                        .dns(_ -> List.of(InetAddress.getLoopbackAddress()))
                        .addInterceptor(chain -> {
                            var url = chain.request()
                                    .url()
                                    .newBuilder()
                                    .scheme("http")
                                    .host("127.0.0.1")
                                    .port(control.root().getPort());
                            return chain.proceed(chain.request()
                                    .newBuilder()
                                    .url(url.build())
                                    .build());
                        })
                        .build());
    }

    JsonNode post(String path, String body) {
        return send(
                path,
                new HttpRequest.Builder()
                        .httpMethod(HttpMethod.POST)
                        .body(new JsonRequestBody.Builder().body(body).build()));
    }

    JsonNode get(String path) {
        return send(path, new HttpRequest.Builder().httpMethod(HttpMethod.GET));
    }

    private JsonNode send(String path, HttpRequest.Builder builder) {
        var request = builder.url(control.root() + path)
                .addHeader("Accept", "application/json")
                .addHeader("Content-Type", "application/json")
                .addHeader("Wechatpay-Serial", config.createEncryptor().getWechatpaySerial())
                .build();
        return Json.MAPPER.readTree(
                ((JsonResponseBody) http.execute(request, Object.class).getBody()).getBody());
    }

    @Override
    String pay(String number, long amountFen, String payCode) {
        String body = Control.json(
                "appid",
                credential("app_id"),
                "mchid",
                payee,
                "description",
                "奶茶",
                "out_trade_no",
                number,
                "payer",
                Map.of("auth_code", payCode),
                "amount",
                Map.of("total", amountFen),
                "scene_info",
                Map.of("store_info", Map.of("out_id", "1")));
        return word(() -> {
            JsonNode answer = post("/v3/pay/transactions/codepay", body);
            return answer.path(answer.has("code") ? "code" : "trade_state").asString();
        });
    }

    @Override
    String order(String number, long amountFen) {
        var request = new PrepayRequest();
        request.setAppid(credential("app_id"));
        request.setMchid(payee);
        request.setDescription("奶茶");
        request.setOutTradeNo(number);
        request.setAttach(number);
        request.setNotifyUrl(notifyUrl);
        request.setAmount(new Amount());
        request.getAmount().setTotal(Math.toIntExact(amountFen));
        return word(() -> orders.prepay(request).getCodeUrl());
    }

    Transaction transaction(String number) {
        var request = new QueryOrderByOutTradeNoRequest();
        request.setMchid(payee);
        request.setOutTradeNo(number);
        return orders.queryOrderByOutTradeNo(request);
    }

    @Override
    String query(String number) {
        return word(() -> Objects.toString(transaction(number).getTradeState(), "unheard of"));
    }

    @Override
    String reverse(String number) {
        return word(() -> {
            String body = Control.json("appid", credential("app_id"), "mchid", payee);
            JsonNode answer = post("/v3/pay/transactions/out-trade-no/" + number + "/reverse", body);
            return answer.path("out_trade_no").asString().equals(number) ? "echoed" : answer.toString();
        });
    }

    @Override
    String refund(String number, long totalFen, String refundNumber, long amountFen) {
        var request = new CreateRequest();
        request.setOutTradeNo(number);
        request.setOutRefundNo(refundNumber);
        request.setNotifyUrl(notifyUrl);
        request.setAmount(new AmountReq());
        request.getAmount().setTotal(totalFen);
        request.getAmount().setRefund(amountFen);
        request.getAmount().setCurrency("CNY");
        return word(() -> refunds.create(request).getStatus().name());
    }

    @Override
    String queryRefund(String number, String refundNumber) {
        var request = new QueryByOutRefundNoRequest();
        request.setOutRefundNo(refundNumber);
        return word(() -> refunds.queryByOutRefundNo(request).getStatus().name());
    }

    @Override
    String payOut(String number, long amountFen) {
        return payOut(number, amountFen, config.createEncryptor().encrypt(RECIPIENT_NAME));
    }

    String payOut(String number, long amountFen, @Nullable String encryptedName) {
        ObjectNode body = Json.object()
                .put("appid", credential("app_id"))
                .put("out_bill_no", number)
                .put("transfer_scene_id", "1005")
                .put("openid", RECIPIENT)
                .put("transfer_amount", amountFen)
                .put("transfer_remark", "结算")
                .put("notify_url", notifyUrl);
        body.putArray("transfer_scene_report_infos")
                .addObject()
                .put("info_type", "报酬说明")
                .put("info_content", "结算");
        Json.putIfPresent(body, "user_name", encryptedName);
        return word(() -> post(TRANSFERS, body.toString()).path("state").asString());
    }

    @Override
    String queryPayout(String number) {
        return word(
                () -> get(TRANSFERS + "/out-bill-no/" + number).path("state").asString());
    }

    String cancelPayout(String number) {
        return word(() -> post(TRANSFERS + "/out-bill-no/" + number + "/cancel", "")
                .path("state")
                .asString());
    }

    @Override
    Notice read(Shop.Callback callback) {
        Transaction paid = parse(config, callback, Transaction.class);
        return new Notice(
                paid.getOutTradeNo(), paid.getMchid(), paid.getAmount().getTotal(), paid.getAttach());
    }

    static <T> T parse(Config config, Shop.Callback callback, Class<T> type) {
        var request = new RequestParam.Builder()
                .serialNumber(callback.headers().getFirst("Wechatpay-Serial"))
                .timestamp(callback.headers().getFirst("Wechatpay-Timestamp"))
                .nonce(callback.headers().getFirst("Wechatpay-Nonce"))
                .signature(callback.headers().getFirst("Wechatpay-Signature"))
                .signType(callback.headers().getFirst("Wechatpay-Signature-Type"))
                .body(callback.body())
                .build();
        return new NotificationParser((NotificationConfig) config).parse(request, type);
    }

    private static String word(Supplier<String> call) {
        try {
            return call.get();
        } catch (ServiceException e) {
            return e.getErrorCode();
        }
    }
}
