package dev.payonce.gateway.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A program that follows the manual of 0.1.0, with one key, link or session. Bodies are format strings of JSON with
 * single quotes. With a {@link Contract}, every answer is held to it.
 */
record Caller(
        URI base,
        @Nullable Contract contract,
        Map<String, String> headers,
        @Nullable String signingSecret) {
    static final JsonMapper JSON = new JsonMapper();

    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final Set<Integer> SEND_AGAIN = Set.of(429, 503, 504);

    /** A body that is not JSON is a binary node. */
    record Answer(String request, int status, HttpHeaders headers, JsonNode body) {
        JsonNode ok() {
            assertThat(status).as("%s: %s", request, body).isBetween(200, 299);
            return body;
        }

        JsonNode refused(int expected) {
            assertThat(status).as("%s: %s", request, body).isEqualTo(expected);
            return body;
        }
    }

    static Caller of(URI base) {
        return new Caller(base, null, Map.of(), null);
    }

    Caller heldTo(Contract described) {
        return new Caller(base, described, headers, signingSecret);
    }

    Caller with(String header, String value) {
        var more = new HashMap<>(headers);
        more.put(header, value);
        return new Caller(base, contract, more, signingSecret);
    }

    Caller bearing(String token) {
        return with("Authorization", "Bearer " + token);
    }

    /** With a key as it was issued, signed or not. */
    Caller withKey(JsonNode issued) {
        String secret = issued.path("signing_secret").stringValue(null);
        return new Caller(base, contract, headers, secret).bearing(text(issued, "key"));
    }

    JsonNode get(String path) {
        return send("GET", path, new byte[0]).ok();
    }

    List<JsonNode> list(String path) {
        return get(path).required("data").valueStream().toList();
    }

    JsonNode post(String path, String body, Object... values) {
        return send("POST", path, json(body, values)).ok();
    }

    JsonNode put(String path, String body, Object... values) {
        return send("PUT", path, json(body, values)).ok();
    }

    JsonNode patch(String path, String body, Object... values) {
        return send("PATCH", path, json(body, values)).ok();
    }

    JsonNode delete(String path) {
        return send("DELETE", path, json("{'reason':'No longer needed'}")).ok();
    }

    JsonNode upload(String method, String path, byte[] file) {
        return with("Content-Type", "application/octet-stream")
                .send(method, path, file)
                .ok();
    }

    JsonNode awaitStatus(String path, String status) {
        eventually(() -> {
            JsonNode found = get(path);
            assertThat(text(found, "status")).as("%s: %s", path, found).isEqualTo(status);
        });
        return get(path);
    }

    /** Sends again whatever was shed or timed out, as the manual says to. */
    Answer send(String method, String path, byte[] body) {
        return patiently().until(() -> sendOnce(method, path, body), answer -> !SEND_AGAIN.contains(answer.status()));
    }

    private Answer sendOnce(String method, String path, byte[] body) throws IOException, InterruptedException {
        var request = HttpRequest.newBuilder(base.resolve(path))
                .timeout(Duration.ofMinutes(1))
                .header("Content-Type", "application/json")
                .method(method, body.length == 0 ? BodyPublishers.noBody() : BodyPublishers.ofByteArray(body));
        headers.forEach(request::setHeader);
        if (signingSecret != null) {
            long now = Instant.now().getEpochSecond();
            String signed = String.join("\n", method, path, String.valueOf(now), new String(body, UTF_8));
            String hex = new HmacUtils(HmacAlgorithms.HMAC_SHA_256, signingSecret).hmacHex(signed);
            request.header("PayOnce-Signature", "t=" + now + ",v1=" + hex);
        }
        HttpResponse<byte[]> response = CLIENT.send(request.build(), BodyHandlers.ofByteArray());
        boolean isJson =
                response.headers().firstValue("Content-Type").orElse("").contains("json");
        var answer = new Answer(
                method + " " + path,
                response.statusCode(),
                response.headers(),
                isJson ? JSON.readTree(response.body()) : JSON.getNodeFactory().binaryNode(response.body()));
        if (contract != null) {
            contract.check(method, response.uri().getPath(), body, answer);
        }
        return answer;
    }

    static byte[] json(String template, Object... values) {
        return String.format(Locale.ROOT, template.replace('\'', '"'), values).getBytes(UTF_8);
    }

    static String text(JsonNode object, String field) {
        return object.required(field).asString();
    }

    /** Long enough for a dead node's lease to end, and for the pauses between tries, which grow. */
    static void eventually(ThrowingRunnable assertion) {
        patiently().untilAsserted(assertion);
    }

    private static ConditionFactory patiently() {
        return await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(250))
                .atMost(Duration.ofMinutes(3));
    }
}
