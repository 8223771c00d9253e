package dev.payonce.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.sandbox.store.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLDecoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A client of a sandbox's control API. */
record Control(URI root) {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private static final class Shared {
        static final Control CONTROL = new Control(Sandbox.start(0, null).url());
    }

    /** One sandbox serves most tests, each under accounts of its own. */
    static Control shared() {
        return Shared.CONTROL;
    }

    static String newNumber() {
        return UUID.randomUUID().toString().replace("-", "");
    }

    JsonNode enrol(String provider, String name, String mode) {
        return ok(send("PUT", "/sandbox/accounts/" + provider + "/" + name, json("mode", mode)));
    }

    String payCode(String provider, String behaviour, long afterMs) {
        return ok(post("pay-codes", "provider", provider, "behaviour", behaviour, "after_ms", afterMs))
                .path("pay_code")
                .asString();
    }

    JsonNode trades(String query) {
        return ok(send("GET", "/sandbox/trades?" + query, "")).path("data");
    }

    JsonNode trade(String number) {
        JsonNode trades = trades("number=" + number);
        assertThat(trades).hasSize(1);
        return trades.get(0);
    }

    HttpResponse<String> post(String resource, Object... namesAndValues) {
        return send("POST", "/sandbox/" + resource, json(namesAndValues));
    }

    /** The target is a path, or a URL that the sandbox handed out. */
    HttpResponse<String> send(String method, String target, String body, String... headers) {
        URI uri = root.resolve(target);
        assertThat(uri.getAuthority()).isEqualTo(root.getAuthority());
        var request = HttpRequest.newBuilder(uri)
                .timeout(Duration.ofSeconds(30))
                .method(method, HttpRequest.BodyPublishers.ofString(body));
        if (headers.length > 0) {
            request.headers(headers);
        }
        try {
            return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Where a browser is sent. */
    String redirect(String method, String target, String body) {
        var response = send(method, target, body);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(302);
        return response.headers().firstValue("Location").orElseThrow();
    }

    static JsonNode ok(HttpResponse<String> response) {
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return Json.MAPPER.readTree(response.body());
    }

    static String json(Object... namesAndValues) {
        Map<Object, Object> object = new LinkedHashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            object.put(namesAndValues[i], namesAndValues[i + 1]);
        }
        return Json.MAPPER.writeValueAsString(object);
    }

    static Map<String, String> form(String encoded) {
        return Stream.of(encoded.substring(encoded.indexOf('?') + 1).split("&"))
                .map(field -> field.split("=", 2))
                .collect(Collectors.toMap(field -> field[0], field -> URLDecoder.decode(field[1], UTF_8)));
    }
}
