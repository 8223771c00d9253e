package dev.payonce.gateway.providers.alipay;

import com.alipay.api.AlipayApiException;
import com.alipay.api.internal.util.AlipaySignature;
import dev.payonce.gateway.core.instruction.Dispatch;
import dev.payonce.gateway.core.instruction.Flow;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.providers.channel.Dispatches;
import dev.payonce.gateway.providers.channel.ScriptedWire;
import dev.payonce.gateway.providers.channel.TestAuthority;
import dev.payonce.gateway.providers.channel.TestConnector;
import dev.payonce.gateway.providers.connector.Form;
import dev.payonce.gateway.support.TestProviders;
import java.io.IOException;
import java.util.Map;

/** Alipay's side of a conversation, signed by its official SDK. */
final class Script {
    static final TestAuthority ROOT = TestAuthority.root("Root R1");
    static final TestAuthority ISSUER = ROOT.intermediate("Class 2 R1");
    static final String ALIPAYS_NAME = "支付宝(中国)网络技术有限公司-2088000000000001";
    static final TestAuthority ALIPAY = ISSUER.leaf(ALIPAYS_NAME);
    static final TestAuthority APP = ISSUER.leaf("2088000000000001-2021000000000001");
    static final Map<String, String> KEY_MODE = Map.of(
            "app_id",
            "2021000000000001",
            "seller_id",
            "2088000000000001",
            "private_key",
            APP.privateKey(),
            "alipay_public_key",
            ALIPAY.publicKey());

    static final Dispatches MAKE = new Dispatches(TestProviders.ALIPAY, TestAuthority.NOW);
    static final String DIGITS = "281234567890123456";
    static final Dispatch SCAN = MAKE.scan(DIGITS);
    static final Dispatch REFUND = MAKE.refund(SCAN, 600);
    static final String TRADE =
            "code=10000 trade_no=2026080122001400001 total_amount=19.90 out_trade_no=" + Dispatches.number(SCAN);
    static final String NOTICE =
            TRADE + " code= app_id=2021000000000001 seller_id=2088000000000001 subject=奶茶 trade_status=TRADE_SUCCESS";

    enum Call {
        PAY,
        ORDER,
        QUERY,
        CLOSE,
        CANCEL,
        REFUND,
        REFUND_QUERY;

        ProviderReport make(TestConnector connector) throws IOException {
            return switch (this) {
                case PAY -> connector.send(SCAN);
                case ORDER -> connector.send(MAKE.order(Flow.QR));
                case QUERY -> connector.query(SCAN);
                case CLOSE -> connector.close(SCAN);
                case CANCEL -> connector.reverse(SCAN);
                case REFUND -> connector.send(Script.REFUND);
                case REFUND_QUERY -> connector.query(Script.REFUND);
            };
        }
    }

    private Script() {}

    static ScriptedWire wire() {
        return new ScriptedWire(Alipay.PROTOCOL, KEY_MODE);
    }

    static String trade(String changes) {
        return Json.write(ScriptedWire.fields(TRADE, changes));
    }

    static String signed(Form request, String node) {
        return envelope(request, node, sign(node, ALIPAY), "");
    }

    static String envelope(Form request, String node, String signature, String serial) {
        return "{\"%s_response\":%s,\"alipay_cert_sn\":\"%s\",\"sign\":\"%s\"}"
                .formatted(request.get("method").replace('.', '_'), node, serial, signature);
    }

    static String notice(Map<String, String> fields, TestAuthority signer) {
        var form = new Form()
                .with("sign", sign(AlipaySignature.getSignContent(fields), signer))
                .with("sign_type", "RSA2");
        fields.forEach(form::with);
        return form.encoded();
    }

    static String sign(String text, TestAuthority signer) {
        try {
            return AlipaySignature.rsaSign(text, signer.privateKey(), "UTF-8", "RSA2");
        } catch (AlipayApiException e) {
            throw new IllegalStateException(e);
        }
    }
}
