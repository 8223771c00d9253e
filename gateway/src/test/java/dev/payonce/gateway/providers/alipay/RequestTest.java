package dev.payonce.gateway.providers.alipay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alipay.api.AlipayApiException;
import com.alipay.api.internal.util.AlipaySignature;
import dev.payonce.gateway.core.instruction.Dispatch;
import dev.payonce.gateway.core.instruction.Flow;
import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.core.instruction.Outcome;
import dev.payonce.gateway.core.instruction.Outcome.Rejected;
import dev.payonce.gateway.core.instruction.Outcome.Waiting;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.alipay.Script.Call;
import dev.payonce.gateway.providers.channel.Dispatches;
import dev.payonce.gateway.providers.channel.ScriptedWire;
import dev.payonce.gateway.providers.connector.Form;
import java.io.IOException;
import java.net.URI;
import java.util.Currency;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What is sent to Alipay, and which credentials are refused before anything is. */
class RequestTest {
    private final ScriptedWire wire = Script.wire();

    @ParameterizedTest
    @EnumSource
    void theOfficialSdkVerifiesEachCallAndOnlyAnOrderAsksForACallback(Call call)
            throws IOException, AlipayApiException {
        call.make(wire.connector);

        assertThat(wire.requests).hasSize(1);
        assertSigned(wire.requests.getFirst());
        assertThat(wire.requests.getFirst().has("notify_url")).isEqualTo(call == Call.ORDER);
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            QR,           precreate, FACE_TO_FACE_PAYMENT,
            IN_WALLET,    create,    FACE_TO_FACE_PAYMENT,
            MINI_PROGRAM, create,    JSAPI_PAY,
            MOBILE_WEB,   wap.pay,   QUICK_WAP_WAY,          redirect_url
            DESKTOP_WEB,  page.pay,  FAST_INSTANT_TRADE_PAY, redirect_url
            APP,          app.pay,   QUICK_MSECURITY_PAY,    order_string
            """)
    void eachOrderHasItsProductAndAnAbsoluteExpiry(Flow flow, String method, String product, String localAction)
            throws IOException, AlipayApiException {
        Outcome outcome = wire.connector.send(Script.MAKE.order(flow)).outcome();

        assertThat(wire.requests).hasSize(localAction == null ? 1 : 0);
        Form request = localAction == null
                ? wire.requests.getFirst()
                : Form.decode(((Waiting) outcome)
                                .action()
                                .get(localAction)
                                .replace("https://openapi.alipay.com/gateway.do?", "")
                                .getBytes(UTF_8))
                        .orElseThrow();
        assertSigned(request);
        assertThat(request.get("method")).isEqualTo("alipay.trade." + method);
        assertThat(request.get("notify_url")).isEqualTo(ScriptedWire.CALLBACK_URL.toString());
        assertThat(request.get("return_url"))
                .isEqualTo("redirect_url".equals(localAction) ? Dispatches.PAYER.returnUrl() : "");
        assertThat(Json.readStrings(request.get("biz_content")))
                .containsEntry("product_code", product)
                .containsEntry("total_amount", "19.90")
                .containsEntry("passback_params", Dispatches.REFERENCE)
                .containsEntry("time_expire", "2026-08-01 12:10:00");
    }

    @ParameterizedTest
    @CsvSource({"2088102100000001, buyer_id", "074a1CcTG1LelxKe4xQC0zgNdId0nxi95b5lsNpazWYoCo5, buyer_open_id"})
    void aPayerIsNamedByEitherKindOfId(String id, String field) throws IOException {
        wire.connector.send(Script.MAKE.order(Flow.IN_WALLET, new InstructionRequest.Payer(id, null, null)));

        assertThat(Json.readStrings(wire.requests.getFirst().get("biz_content")))
                .containsEntry(field, id);
    }

    @Test
    void whatAlipayCannotTakeIsRejectedWithoutACall() throws IOException {
        Instruction dollars = Script.MAKE.draft(
                Script.SCAN.instruction().no(),
                new InstructionRequest.Scan("hash"),
                new Money(100, Currency.getInstance("USD")));

        assertThat(wire.connector
                        .send(new Dispatch(dollars, "Tea", null, Script.SCAN.payCode()))
                        .outcome())
                .isEqualTo(new Rejected("CURRENCY_NOT_SUPPORTED"));
        assertThat(wire.connector
                        .send(Script.MAKE.order(Flow.IN_WALLET, InstructionRequest.Payer.ANYONE))
                        .outcome())
                .isEqualTo(new Rejected("PAYER_ID_REQUIRED"));
        assertThat(wire.requests).isEmpty();
    }

    @Test
    void aSubjectCannotPassForOtherFields() {
        assertThat(Charges.plain("茶&total_amount=1,a/b\n")).isEqualTo("茶 total_amount 1 a b");
        assertThat(Charges.plain("𠮷".repeat(200))).isEqualTo("𠮷".repeat(128));
    }

    @Test
    void signInIsOnAlipaysOwnHost() {
        assertThat(wire.connector
                        .signInUrl(URI.create("https://pay.example/t?a=1&b=2"))
                        .orElseThrow())
                .hasHost("openauth.alipay.com")
                .hasParameter("scope", "auth_base")
                .hasToString("https://openauth.alipay.com/oauth2/publicAppAuthorize.htm?app_id=2021000000000001"
                        + "&redirect_uri=https%3A%2F%2Fpay.example%2Ft%3Fa%3D1%26b%3D2&scope=auth_base");
    }

    @Test
    void anUnsignedPayerIdIsNotBelieved() throws IOException {
        String node = "{\"open_id\":\"074a\",\"access_token\":\"secret\"}";

        assertThat(wire.following(request -> Script.signed(request, node)).payerId(Flow.MINI_PROGRAM, "code"))
                .contains("074a");
        assertThat(wire.following(request -> Script.envelope(request, node, "", ""))
                        .payerId(Flow.MINI_PROGRAM, "code"))
                .isEmpty();
    }

    @Test
    void credentialsThatCannotWorkAreRefusedByName() {
        assertRefused(Script.KEY_MODE, "private_key", "nonsense");
        assertRefused(Script.KEY_MODE, "alipay_public_key", Script.APP.publicKey());
        assertRefused(Script.KEY_MODE, "seller_id", " ");
        assertRefused(Script.KEY_MODE, "qr_product_code", "QR");
        assertRefused(Script.KEY_MODE, "appid", "1");
        assertRefused(RotationTest.CERTIFICATE_MODE, "alipay_public_key", Script.ALIPAY.publicKey());
        assertRefused(RotationTest.CERTIFICATE_MODE, "app_certificate", Script.ALIPAY.pem());
        assertRefused(RotationTest.CERTIFICATE_MODE, "alipay_certificate", Script.APP.pem());
        assertRefused(RotationTest.CERTIFICATE_MODE, "alipay_root_certificate", "nonsense");
    }

    private static void assertRefused(Map<String, String> good, String name, String value) {
        var credentials = new HashMap<>(good);
        credentials.put(name, value);
        assertThatThrownBy(() -> new ScriptedWire(Alipay.PROTOCOL, credentials))
                .isInstanceOf(Refusal.class)
                .hasMessageStartingWith(name);
    }

    private static void assertSigned(Form request) throws AlipayApiException {
        assertThat(AlipaySignature.rsaCheckV2(request.asMap(), Script.APP.publicKey(), "UTF-8", "RSA2"))
                .isTrue();
        assertThat(request.get("timestamp")).isEqualTo("2026-08-01 12:00:00");
    }
}
