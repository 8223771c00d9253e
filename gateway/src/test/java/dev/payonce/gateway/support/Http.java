package dev.payonce.gateway.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.infra.value.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executors;
import tools.jackson.databind.JsonNode;

/** A JSON client for the gateway or the sandbox. Every exchange under {@code /v1} is held to {@link OpenApi}. */
public record Http(URI base, String key) {
    private static final HttpClient CLIENT = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .executor(Executors.newVirtualThreadPerTaskExecutor())
            .build();

    public record Answer(int status, HttpHeaders headers, String text) {
        public JsonNode json() {
            return Json.MAPPER.readTree(text);
        }

        /** A field as text, by name or by JSON pointer; null if it is null or absent. */
        public String get(String field) {
            JsonNode value = json().at(field.startsWith("/") ? field : "/" + field);
            return value.isNull() || value.isMissingNode() ? null : value.asString();
        }

        public List<JsonNode> list(String field) {
            return json().required(field).valueStream().toList();
        }

        public Answer expect(int expected) {
            assertThat(status).as(text).isEqualTo(expected);
            return this;
        }
    }

    public Answer get(String path) {
        return send("GET", path, new byte[0]);
    }

    /** Every item of a list, page after page. {@code path} must already have a query. */
    public List<JsonNode> all(String path) {
        Answer page = get(path).expect(200);
        var items = new ArrayList<>(page.list("data"));
        var cursors = new HashSet<String>();
        while (page.get("next") != null) {
            assertThat(cursors.add(page.get("next"))).as("a new cursor").isTrue();
            page = get(path + "&cursor=" + page.get("next")).expect(200);
            items.addAll(page.list("data"));
        }
        return items;
    }

    /** {@code body} is sent as it is if it is a string, and as JSON otherwise. */
    public Answer post(String path, Object body) {
        return send(
                "POST", path, body instanceof String text ? text.getBytes(UTF_8) : Json.MAPPER.writeValueAsBytes(body));
    }

    public Answer send(String method, String path, byte[] body, String... headerPairs) {
        var request = HttpRequest.newBuilder(URI.create(base + path))
                .timeout(Duration.ofSeconds(60))
                .header("Content-Type", "application/json")
                .method(
                        method,
                        body.length == 0
                                ? HttpRequest.BodyPublishers.noBody()
                                : HttpRequest.BodyPublishers.ofByteArray(body));
        if (key != null) {
            request.header("Authorization", "Bearer " + key);
        }
        if (headerPairs.length > 0) {
            request.headers(headerPairs);
        }
        try {
            var response = CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
            var answer = new Answer(response.statusCode(), response.headers(), response.body());
            if (path.startsWith("/v1/")) {
                OpenApi.checkExchange(method, response.uri().getRawPath(), body, answer);
            }
            return answer;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    /** A JSON object from names and values in turn. A later name replaces an earlier one, and null removes it. */
    public static Map<String, Object> fields(Object... namesAndValues) {
        var fields = new LinkedHashMap<String, Object>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            fields.put((String) namesAndValues[i], namesAndValues[i + 1]);
        }
        fields.values().removeIf(Objects::isNull);
        return fields;
    }
}
