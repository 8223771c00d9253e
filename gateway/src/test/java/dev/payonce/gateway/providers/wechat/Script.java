package dev.payonce.gateway.providers.wechat;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.wechat.pay.java.core.cipher.AeadAesCipher;
import dev.payonce.gateway.infra.outbound.Reply;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.providers.channel.TestConnector;
import dev.payonce.gateway.providers.connector.ConnectorConfig;
import dev.payonce.gateway.providers.connector.Rsa;
import java.net.URI;
import java.security.Key;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import tools.jackson.databind.JsonNode;

/** A WeChat Pay with no network, which says what the test tells it to and keeps the requests. */
final class Script {
    static final Instant NOW = Instant.parse("2026-08-01T04:00:00Z");
    static final String MCH_ID = "1900000001";
    static final String KEY_ID = "PUB_KEY_ID_0119000000012026";
    static final String API_V3_KEY = "0123456789abcdefghijklmnopqrstuv";
    static final KeyPair MERCHANT = keyPair();
    private static final KeyPair PROVIDER = keyPair();
    private static final Rsa.Signer SIGNER = new Rsa.Signer(PROVIDER.getPrivate());

    record Request(String method, URI url, Map<String, String> headers, String body) {
        JsonNode json() {
            return Json.MAPPER.readTree(body);
        }
    }

    final List<Request> requests = new CopyOnWriteArrayList<>();
    final Map<String, String> credentials = new HashMap<>(Map.of(
            "mch_id",
            MCH_ID,
            "app_id",
            "wxmain",
            "serial_no",
            "1DDE55AD",
            "private_key",
            base64(MERCHANT.getPrivate()),
            "api_v3_key",
            API_V3_KEY,
            "public_key_id",
            KEY_ID,
            "public_key",
            base64(PROVIDER.getPublic())));
    URI url = WeChatPay.PROTOCOL.url();
    volatile Instant now = NOW;

    TestConnector answering(Reply reply) {
        return over((_, _, _, _) -> reply);
    }

    TestConnector over(ConnectorConfig.Wire wire) {
        ConnectorConfig.Wire recorded = (method, to, headers, body) -> {
            requests.add(new Request(method, to, headers, new String(body, UTF_8)));
            return wire.call(method, to, headers, body);
        };
        var callbacks = URI.create("https://pay.example/callbacks/1");
        return TestConnector.of(
                WeChatPay.PROTOCOL, new ConnectorConfig(credentials, url, callbacks, recorded, () -> now));
    }

    static Reply unsigned(int status, String body) {
        return new Reply(status, Map.of(), body.getBytes(UTF_8));
    }

    static Reply signed(int status, String body) {
        return signed(status, body, NOW);
    }

    static Reply signed(int status, String body, Instant at) {
        String timestamp = Long.toString(at.getEpochSecond());
        Map<String, String> headers = Map.of(
                "wechatpay-timestamp",
                timestamp,
                "wechatpay-nonce",
                "nonce",
                "wechatpay-serial",
                KEY_ID,
                "wechatpay-signature",
                SIGNER.sign((timestamp + "\nnonce\n" + body + "\n").getBytes(UTF_8)));
        return new Reply(status, headers, body.getBytes(UTF_8));
    }

    static Reply withHeader(Reply reply, String name, String value) {
        var headers = new HashMap<>(reply.headers());
        headers.put(name, value);
        return new Reply(reply.status(), headers, reply.body());
    }

    static String error(String code) {
        return Json.write(Map.of("code", code, "message", "出错了"));
    }

    static String trade(String state) {
        return """
                {"mchid":"1900000002","out_trade_no":"THEIRS","transaction_id":"4200001","trade_state":"%s",\
                "success_time":"2026-08-01T11:59:58.5+08:00","attach":"TEA-2",\
                "amount":{"total":1999,"payer_total":1500,"currency":"CNY"}}""".formatted(state);
    }

    static String refund(String stateField, String state) {
        return """
                {"out_trade_no":"THEIRS","out_refund_no":"THEIR-REFUND","refund_id":"5000001","%s":"%s",\
                "amount":{"total":1999,"refund":700,"payer_refund":525}}""".formatted(stateField, state);
    }

    static String envelope(String event, String resource, String apiV3Key) {
        String nonce = "0123456789ab";
        String sealed = new AeadAesCipher(apiV3Key.getBytes(UTF_8))
                .encrypt("about".getBytes(UTF_8), nonce.getBytes(UTF_8), resource.getBytes(UTF_8));
        return Json.write(Map.of(
                "event_type",
                event,
                "resource",
                Map.of("ciphertext", sealed, "associated_data", "about", "nonce", nonce)));
    }

    static Reply callback(String event, String resource) {
        return signed(200, envelope(event, resource, API_V3_KEY));
    }

    static String base64(Key key) {
        return Base64.getEncoder().encodeToString(key.getEncoded());
    }

    private static KeyPair keyPair() {
        try {
            var generator = KeyPairGenerator.getInstance("RSA");
            generator.initialize(2048);
            return generator.generateKeyPair();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
