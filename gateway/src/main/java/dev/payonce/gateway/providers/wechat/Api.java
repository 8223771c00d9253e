package dev.payonce.gateway.providers.wechat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.infra.outbound.Reply;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.Tokens;
import dev.payonce.gateway.providers.connector.ConnectorConfig;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * Signs a request and sends it. The official SDK's header builder is not used: it writes the signed text, pay code
 * included, to the debug log, and asks for random bytes once for each character of its nonce.
 */
record Api(ConnectorConfig account, Credentials credentials) {

    Reply get(String target) throws IOException {
        return call("GET", target, "");
    }

    Reply post(String target, JsonNode body) throws IOException {
        return call("POST", target, Json.write(body));
    }

    int download(String target, Path into) throws IOException {
        return account.wire()
                .download("GET", account.url().resolve(target), headers("GET", target, ""), new byte[0], into);
    }

    /** A request whose personal details are encrypted to the provider's key of this serial. */
    Reply post(String target, JsonNode body, String serial) throws IOException {
        String text = Json.write(body);
        var headers = new HashMap<>(headers("POST", target, text));
        headers.put("Wechatpay-Serial", serial);
        return account.wire().call("POST", account.url().resolve(target), headers, text.getBytes(UTF_8));
    }

    private Reply call(String method, String target, String body) throws IOException {
        URI url = account.url().resolve(target);
        return account.wire().call(method, url, headers(method, target, body), body.getBytes(UTF_8));
    }

    private Map<String, String> headers(String method, String target, String body) {
        var headers = new HashMap<String, String>();
        headers.put("Authorization", authorization(method, target, body));
        headers.put("Accept", "application/json");
        headers.put("Content-Type", "application/json");
        if (credentials.publicKeyId != null) {
            headers.put("Wechatpay-Serial", credentials.publicKeyId);
        }
        return headers;
    }

    private String authorization(String method, String target, String body) {
        long timestamp = account.clock().instant().getEpochSecond();
        String nonce = Tokens.random(32);
        String text = method + "\n" + target + "\n" + timestamp + "\n" + nonce + "\n" + body + "\n";
        return "WECHATPAY2-SHA256-RSA2048 mchid=\"" + credentials.mchId + "\",nonce_str=\"" + nonce
                + "\",timestamp=\"" + timestamp + "\",serial_no=\"" + credentials.serialNo + "\",signature=\""
                + credentials.signer.sign(text.getBytes(UTF_8)) + "\"";
    }
}
