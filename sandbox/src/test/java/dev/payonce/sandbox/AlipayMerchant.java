package dev.payonce.sandbox;

import com.alipay.api.AlipayApiException;
import com.alipay.api.AlipayConfig;
import com.alipay.api.AlipayRequest;
import com.alipay.api.AlipayResponse;
import com.alipay.api.DefaultAlipayClient;
import com.alipay.api.internal.util.AlipayLogger;
import com.alipay.api.internal.util.AlipaySignature;
import com.alipay.api.request.AlipayFundTransCommonQueryRequest;
import com.alipay.api.request.AlipayFundTransUniTransferRequest;
import com.alipay.api.request.AlipayTradeCancelRequest;
import com.alipay.api.request.AlipayTradeFastpayRefundQueryRequest;
import com.alipay.api.request.AlipayTradePayRequest;
import com.alipay.api.request.AlipayTradePrecreateRequest;
import com.alipay.api.request.AlipayTradeQueryRequest;
import com.alipay.api.request.AlipayTradeRefundRequest;
import com.alipay.api.response.AlipayTradeQueryResponse;
import dev.payonce.sandbox.store.Json;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Alipay's official SDK. The sandbox's is the only address it is given. */
final class AlipayMerchant extends Merchant {
    static {
        // It logs every refusal as severe.
        AlipayLogger.setNeedEnableLogger(false);
    }

    final AlipayConfig config = new AlipayConfig();
    private final boolean certificates;
    private final String alipayKey;

    AlipayMerchant(Control control, String name, String mode, String notifyUrl) {
        super(control, "alipay", name, mode, notifyUrl);
        certificates = mode.equals("certificate");
        config.setServerUrl(control.root() + "/gateway.do");
        config.setAppId(credential("app_id"));
        config.setPrivateKey(Pem.base64(credential("private_key")));
        if (certificates) {
            config.setAppCertContent(credential("app_certificate"));
            config.setAlipayPublicCertContent(credential("alipay_certificate"));
            config.setRootCertContent(credential("alipay_root_certificate"));
            alipayKey = Base64.getEncoder()
                    .encodeToString(Pem.certificate(credential("alipay_certificate"))
                            .getPublicKey()
                            .getEncoded());
        } else {
            alipayKey = Pem.base64(credential("alipay_public_key"));
            config.setAlipayPublicKey(alipayKey);
        }
    }

    DefaultAlipayClient client() throws AlipayApiException {
        return new DefaultAlipayClient(config);
    }

    <T extends AlipayResponse> T execute(AlipayRequest<T> request) {
        try {
            return certificates ? client().certificateExecute(request) : client().execute(request);
        } catch (AlipayApiException e) {
            throw new IllegalStateException(e);
        }
    }

    static String sale(String number, long amountFen, Object... more) {
        Object[] sale = {
            "out_trade_no", number, "total_amount", yuan(amountFen), "subject", "奶茶", "passback_params", number
        };
        return Control.json(Stream.concat(Stream.of(sale), Stream.of(more)).toArray());
    }

    @Override
    String pay(String number, long amountFen, String payCode) {
        var request = new AlipayTradePayRequest();
        request.setBizContent(sale(number, amountFen, "scene", "bar_code", "auth_code", payCode));
        return word(request, AlipayResponse::getCode);
    }

    @Override
    String order(String number, long amountFen) {
        var request = new AlipayTradePrecreateRequest();
        request.setNotifyUrl(notifyUrl);
        request.setBizContent(sale(number, amountFen));
        return word(request, answer -> answer.getQrCode());
    }

    AlipayTradeQueryResponse trade(String number) {
        var request = new AlipayTradeQueryRequest();
        request.setBizContent(Control.json("out_trade_no", number));
        return execute(request);
    }

    @Override
    String query(String number) {
        var answer = trade(number);
        return answer.isSuccess() ? answer.getTradeStatus() : answer.getSubCode();
    }

    @Override
    String reverse(String number) {
        var request = new AlipayTradeCancelRequest();
        request.setBizContent(Control.json("out_trade_no", number));
        return word(request, answer -> Objects.toString(answer.getAction(), "no action"));
    }

    @Override
    String refund(String number, long totalFen, String refundNumber, long amountFen) {
        var request = new AlipayTradeRefundRequest();
        request.setBizContent(
                Control.json("out_trade_no", number, "out_request_no", refundNumber, "refund_amount", yuan(amountFen)));
        return word(request, answer -> answer.getFundChange());
    }

    @Override
    String queryRefund(String number, String refundNumber) {
        var request = new AlipayTradeFastpayRefundQueryRequest();
        request.setBizContent(Control.json("out_trade_no", number, "out_request_no", refundNumber));
        return word(request, answer -> Objects.toString(answer.getRefundStatus(), "no status"));
    }

    @Override
    String payOut(String number, long amountFen) {
        ObjectNode content =
                transfer(number).put("trans_amount", yuan(amountFen)).put("order_title", "结算");
        content.putObject("payee_info")
                .put("identity", RECIPIENT)
                .put("identity_type", "ALIPAY_LOGON_ID")
                .put("name", RECIPIENT_NAME);
        var request = new AlipayFundTransUniTransferRequest();
        request.setBizContent(content.toString());
        return word(request, answer -> answer.getStatus());
    }

    @Override
    String queryPayout(String number) {
        var request = new AlipayFundTransCommonQueryRequest();
        request.setBizContent(transfer(number).toString());
        return word(request, answer -> answer.getStatus());
    }

    @Override
    Notice read(Shop.Callback callback) {
        Map<String, String> form = verified(callback.body());
        long amountFen =
                new BigDecimal(form.get("total_amount")).movePointRight(2).longValueExact();
        return new Notice(form.get("out_trade_no"), form.get("seller_id"), amountFen, form.get("passback_params"));
    }

    Map<String, String> verified(String encodedForm) {
        try {
            if (!AlipaySignature.rsaCheckV1(Control.form(encodedForm), alipayKey, "utf-8", "RSA2")) {
                throw new IllegalStateException("the signature is wrong");
            }
            return Control.form(encodedForm);
        } catch (AlipayApiException e) {
            throw new IllegalStateException(e);
        }
    }

    private <T extends AlipayResponse> String word(AlipayRequest<T> request, Function<T, String> outcome) {
        T answer = execute(request);
        return answer.isSuccess() ? outcome.apply(answer) : answer.getSubCode();
    }

    private static ObjectNode transfer(String number) {
        return Json.object()
                .put("out_biz_no", number)
                .put("product_code", "TRANS_ACCOUNT_NO_PWD")
                .put("biz_scene", "DIRECT_TRANSFER");
    }

    private static String yuan(long fen) {
        return BigDecimal.valueOf(fen, 2).toPlainString();
    }
}
