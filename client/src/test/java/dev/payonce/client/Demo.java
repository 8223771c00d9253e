package dev.payonce.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** One {@code ./payonce demo} for all the tests, and a key of its merchant that demands signed requests. */
final class Demo {
    static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    static final Duration LONG = Duration.ofSeconds(60);

    private static final JsonNode READY = start();
    private static final String SANDBOX = READY.required("sandbox_url").asString();

    static final String URL = READY.required("url").asString();
    static final String UNSIGNED_KEY = READY.required("api_key").asString();

    private static final JsonNode ISSUED = issueKey();

    static final String KEY = ISSUED.required("key").asString();
    static final String SIGNING_SECRET = ISSUED.required("signing_secret").asString();
    static final PayOnce CLIENT = at(URL);

    private Demo() {}

    static PayOnce at(String url) {
        return new PayOnce(url, KEY)
                .withSigningSecret(SIGNING_SECRET)
                .withTimeout(LONG)
                .withPatience(LONG);
    }

    static String number() {
        return UUID.randomUUID().toString();
    }

    static Payment.Request tea(String orderNo) {
        return new Payment.Request(orderNo, 1850, "CNY", "奶茶");
    }

    static String payCode(String behaviour) {
        return ask(
                        SANDBOX + "/sandbox/pay-codes",
                        "",
                        Map.of("provider", "wechat", "behaviour", behaviour, "after_ms", 1500))
                .required("pay_code")
                .asString();
    }

    /** What the payer is out of pocket, by the provider's own books. */
    static long charged(String payCode) {
        return ask(SANDBOX + "/sandbox/trades?pay_code=" + payCode, "", null)
                .required("data")
                .valueStream()
                .mapToLong(trade -> trade.required("charged").asLong()
                        - trade.required("returned").asLong())
                .sum();
    }

    static JsonNode description() {
        return ask(URL + "/openapi.json", "", null);
    }

    /** A POST, or without a body a GET. */
    static JsonNode ask(String url, String key, Map<String, ?> body) {
        var request = HttpRequest.newBuilder(URI.create(url)).header("Authorization", "Bearer " + key);
        if (body != null) {
            request.header("Content-Type", "application/json")
                    .POST(BodyPublishers.ofByteArray(Json.MAPPER.writeValueAsBytes(body)));
        }
        HttpResponse<String> answer = HTTP.sendAsync(request.timeout(LONG).build(), BodyHandlers.ofString())
                .join();
        assertThat(answer.statusCode()).as(answer.body()).isBetween(200, 202);
        return Json.MAPPER.readTree(answer.body());
    }

    private static JsonNode issueKey() {
        String admin = READY.required("admin_key").asString();
        JsonNode merchant = ask(URL + "/v1/admin/merchants", admin, null).requiredAt("/data/0/id");
        List<String> scopes = List.of("pay", "refund", "payout", "read", "manage", "stored_value", "reconcile");
        return ask(
                URL + "/v1/admin/keys",
                admin,
                Map.of("key_no", "signed", "merchant", merchant, "scopes", scopes, "signed", true));
    }

    private static JsonNode start() {
        try {
            Path data = Files.createTempDirectory("payonce-client");
            var command = new ProcessBuilder("../payonce", "demo", "--port", "0", "--data", data.toString())
                    .redirectErrorStream(true)
                    .redirectOutput(new File("target/demo.log"));
            command.environment().put("PAYONCE_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
            Process demo = command.start();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(demo, data)));
            Path ready = data.resolve("demo.json");
            await().pollInSameThread()
                    .atMost(Duration.ofMinutes(10))
                    .until(() -> Files.exists(ready) || !demo.isAlive());
            assertThat(ready).as("see target/demo.log").exists();
            return Json.MAPPER.readTree(ready);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void stop(Process demo, Path data) {
        demo.destroy();
        demo.onExit().join();
        try (Stream<Path> files = Files.walk(data)) {
            files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
