package dev.payonce.gateway.providers.wechat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.core.instruction.Outcome;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.infra.value.Tokens;
import java.net.URLEncoder;
import java.time.InstantSource;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns the answer to a new order into what the payer's phone needs to pay it, under WeChat's own names. */
record PayParams(Credentials credentials, InstantSource clock) {
    ProviderReport read(InstructionRequest.Order order, Message answer) {
        String appId = credentials.app(order.flow()).id;
        return switch (order.flow()) {
            case QR, DESKTOP_WEB -> waiting(answer, "code_url", url -> Map.of("qr_code", url));
            case MOBILE_WEB ->
                waiting(answer, "h5_url", url -> redirect(url, order.payer().returnUrl()));
            case IN_WALLET, MINI_PROGRAM -> waiting(answer, "prepay_id", id -> forBridge(appId, id));
            case APP -> waiting(answer, "prepay_id", id -> forMobileSdk(appId, id));
        };
    }

    private static ProviderReport waiting(Message answer, String field, Function<String, Map<String, String>> action) {
        String value = answer.text(field);
        return answer.report(
                value == null ? new Outcome.Unknown("no readable " + field) : new Outcome.Waiting(action.apply(value)));
    }

    private static Map<String, String> redirect(String url, @Nullable String returnUrl) {
        String back = returnUrl == null
                ? ""
                : (url.contains("?") ? "&" : "?") + "redirect_url=" + URLEncoder.encode(returnUrl, UTF_8);
        return Map.of("redirect_url", url + back);
    }

    private Map<String, String> forBridge(String appId, String prepayId) {
        String order = "prepay_id=" + prepayId;
        Seal seal = seal(appId, order);
        return Map.of(
                "appId",
                appId,
                "timeStamp",
                seal.timestamp(),
                "nonceStr",
                seal.nonce(),
                "package",
                order,
                "signType",
                "RSA",
                "paySign",
                seal.signature());
    }

    private Map<String, String> forMobileSdk(String appId, String prepayId) {
        Seal seal = seal(appId, prepayId);
        return Map.of(
                "appid",
                appId,
                "partnerid",
                credentials.mchId,
                "prepayid",
                prepayId,
                "package",
                "Sign=WXPay",
                "noncestr",
                seal.nonce(),
                "timestamp",
                seal.timestamp(),
                "sign",
                seal.signature());
    }

    private record Seal(String timestamp, String nonce, String signature) {}

    private Seal seal(String appId, String order) {
        String timestamp = Long.toString(clock.instant().getEpochSecond());
        String nonce = Tokens.random(32);
        String text = appId + "\n" + timestamp + "\n" + nonce + "\n" + order + "\n";
        return new Seal(timestamp, nonce, credentials.signer.sign(text.getBytes(UTF_8)));
    }
}
