package dev.payonce.gateway.providers.wechat;

import static dev.payonce.gateway.providers.wechat.Script.signed;
import static dev.payonce.gateway.providers.wechat.Script.unsigned;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.wechat.pay.java.core.auth.WechatPay2Credential;
import com.wechat.pay.java.core.cipher.SignatureResult;
import com.wechat.pay.java.core.cipher.Signer;
import dev.payonce.gateway.core.instruction.Dispatch;
import dev.payonce.gateway.core.instruction.Flow;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.core.instruction.Outcome;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.channel.TestConnector;
import dev.payonce.gateway.providers.connector.Rsa;
import java.io.IOException;
import java.net.URI;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What is sent to WeChat Pay, and what is handed to the payer. */
class RequestTest {
    private static final URI BACK = URI.create("https://pay.example/c/1?a=b");

    private final Script script = new Script();

    @ParameterizedTest
    @EnumSource
    void signsAsTheOfficialSdkDoes(Call call) throws IOException {
        call.make(script.answering(unsigned(500, "")));
        Script.Request request = script.requests.getFirst();
        String ours = requireNonNull(request.headers().get("Authorization"));

        // The SDK picks its own time and nonce, so ours are put in their place.
        var signer = new Signer() {
            @Override
            public SignatureResult sign(String message) {
                String[] lines = message.split("\n", -1);
                lines[2] = field(ours, "timestamp");
                lines[3] = field(ours, "nonce_str");
                byte[] text = String.join("\n", lines).getBytes(UTF_8);
                return new SignatureResult(new Rsa.Signer(Script.MERCHANT.getPrivate()).sign(text), "1DDE55AD");
            }

            @Override
            public String getAlgorithm() {
                return "SHA256-RSA2048";
            }
        };
        String theirs = new WechatPay2Credential(Script.MCH_ID, signer)
                .getAuthorization(request.url(), request.method(), request.body());

        assertThat(ours)
                .isEqualTo(theirs.replace(field(theirs, "nonce_str"), field(ours, "nonce_str"))
                        .replace(field(theirs, "timestamp"), field(ours, "timestamp")));
        assertThat(request.headers()).containsEntry("Wechatpay-Serial", Script.KEY_ID);
    }

    private static String field(String header, String name) {
        int start = header.indexOf(name + "=\"") + name.length() + 2;
        return header.substring(start, header.indexOf('"', start));
    }

    @Test
    void anOrderCarriesItsExpiryInBeijingTimeAndWhereToCallBack() throws IOException {
        Dispatch order = Call.order(Flow.QR, InstructionRequest.Payer.ANYONE);
        script.answering(unsigned(500, "")).send(order);

        var body = script.requests.getFirst().json();
        String expiry = body.path("time_expire").stringValue();
        assertThat(expiry).endsWith("+08:00");
        assertThat(OffsetDateTime.parse(expiry).toInstant())
                .isEqualTo(((InstructionRequest.Order) order.instruction().request())
                        .expiresAt()
                        .truncatedTo(ChronoUnit.SECONDS));
        assertThat(body.path("notify_url").stringValue()).isEqualTo("https://pay.example/callbacks/1");
    }

    @Test
    void aSubjectIsCutToWhatWeChatPayTakes() throws IOException {
        Dispatch scan = Call.scan(Call.DIGITS);
        script.answering(unsigned(500, ""))
                .send(new Dispatch(scan.instruction(), "🧋\"" + "茶".repeat(100), null, scan.payCode()));

        assertThat(script.requests.getFirst().json().path("description").stringValue())
                .isEqualTo("?\"" + "茶".repeat(41));
    }

    @ParameterizedTest
    @CsvSource({"IN_WALLET, appId, wxmain", "MINI_PROGRAM, appId, wxmini", "APP, appid, wxmobile"})
    void eachFlowUsesItsOwnApp(Flow flow, String name, String appId) throws IOException {
        script.credentials.putAll(Map.of("mini_app_id", "wxmini", "mobile_app_id", "wxmobile"));

        assertThat(action(flow, "{\"prepay_id\":\"wx1\"}")).containsEntry(name, appId);
        assertThat(script.requests.getFirst().json().path("appid").stringValue())
                .isEqualTo(appId);
    }

    @Test
    void aMobileBrowserIsSentBackToTheShop() throws IOException {
        assertThat(action(Flow.MOBILE_WEB, "{\"h5_url\":\"https://wx.example/pay?id=1\"}"))
                .isEqualTo(Map.of(
                        "redirect_url",
                        "https://wx.example/pay?id=1&redirect_url=https%3A%2F%2Fshop.example%2Fback%3Fa%3D1%26b%3D2"));
    }

    private Map<String, String> action(Flow flow, String answer) throws IOException {
        Outcome outcome = script.answering(signed(200, answer))
                .send(Call.order(flow, Call.PAYER))
                .outcome();
        return ((Outcome.Waiting) outcome).action();
    }

    @ParameterizedTest
    @CsvSource({"IN_WALLET, PAYER_ID_REQUIRED", "MINI_PROGRAM, PAYER_ID_REQUIRED", "MOBILE_WEB, PAYER_IP_REQUIRED"})
    void anOrderThatLacksItsPayerIsNotSent(Flow flow, String code) throws IOException {
        assertThat(script.answering(unsigned(500, ""))
                        .send(Call.order(flow, InstructionRequest.Payer.ANYONE))
                        .outcome())
                .isEqualTo(new Outcome.Rejected(code));
        assertThat(script.requests).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "https://api.mch.weixin.qq.com, https://open.weixin.qq.com, https://api.weixin.qq.com",
        "https://api2.mch.weixin.qq.com/, https://open.weixin.qq.com, https://api.weixin.qq.com",
        "http://127.0.0.1:8090, http://127.0.0.1:8090, http://127.0.0.1:8090"
    })
    void signsInAtWeChatOnlyForAnAccountThatIsThere(URI url, String page, String exchange) throws IOException {
        script.url = url;
        script.credentials.put("app_secret", "hush");
        TestConnector connector = script.answering(unsigned(200, "{\"openid\":\"o-1\"}"));

        assertThat(connector.signInUrl(BACK))
                .contains(URI.create(page + "/connect/oauth2/authorize?appid=wxmain"
                        + "&redirect_uri=https%3A%2F%2Fpay.example%2Fc%2F1%3Fa%3Db"
                        + "&response_type=code&scope=snsapi_base#wechat_redirect"));
        assertThat(connector.payerId(Flow.IN_WALLET, "a&appid=b")).contains("o-1");
        assertThat(script.requests.getFirst().url())
                .hasToString(exchange + "/sns/oauth2/access_token?code=a%26appid%3Db&appid=wxmain&secret=hush"
                        + "&grant_type=authorization_code");
    }

    @Test
    void thereIsNoSignInWithoutTheAppsSecret() throws IOException {
        TestConnector connector = script.answering(unsigned(200, "{\"openid\":\"o-1\"}"));

        assertThat(connector.signInUrl(BACK)).isEmpty();
        assertThat(connector.payerId(Flow.MINI_PROGRAM, "code")).isEmpty();
    }

    @Test
    void aFailedSignInDoesNotQuoteTheSecret() {
        script.credentials.put("app_secret", "hush");
        TestConnector connector = script.over((_, url, _, _) -> {
            throw new IOException("Cannot get " + url);
        });

        assertThatThrownBy(() -> connector.payerId(Flow.IN_WALLET, "code"))
                .isInstanceOf(IOException.class)
                .hasNoCause()
                .hasMessageNotContaining("hush");
    }

    @ParameterizedTest
    @CsvSource({
        "mch_id, 19\"00, mch_id",
        "app_id, wx&x, app_id",
        "serial_no, not-hex, serial_no",
        "private_key, hush, private_key",
        "api_v3_key, hush, api_v3_key",
        "public_key_id, 0119, public_key_id",
        "public_key, hush, public_key",
        "mini_app_secret, hush, mini_app_id",
        "apiv3_key, hush, apiv3_key"
    })
    void refusesACredentialThatCannotWorkByName(String name, String value, String blamed) {
        script.credentials.put(name, value);

        assertThatThrownBy(() -> script.answering(unsigned(500, "")))
                .isInstanceOf(Refusal.class)
                .hasMessageStartingWith(blamed + " ")
                .hasMessageNotContaining(value);
    }
}
