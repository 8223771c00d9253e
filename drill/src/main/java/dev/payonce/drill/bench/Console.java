package dev.payonce.drill.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.drill.rig.Deployment.Demo;
import dev.payonce.drill.rig.Json;
import java.io.IOException;
import java.io.InputStream;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** The console's calls, as a signed-in admin who is looking at the demo's merchant. */
final class Console implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(30);

    private final HttpClient client = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .cookieHandler(new CookieManager())
            .executor(Runnable::run)
            .build();
    private final URI url;
    private String csrf = "none";

    private Console(URI url) {
        this.url = url;
    }

    static Console signIn(Demo demo) throws IOException, InterruptedException {
        var console = new Console(demo.url());
        console.enter(demo);
        return console;
    }

    /** From the second time on, this is a browser that the gateway knows. */
    void enter(Demo demo) throws IOException, InterruptedException {
        String body = Json.MAPPER.writeValueAsString(Map.of("name", "admin", "password", demo.consolePassword()));
        csrf = post("/console/session", HttpRequest.BodyPublishers.ofString(body))
                .at("/user/csrf")
                .asString();
    }

    JsonNode get(String path) throws IOException, InterruptedException {
        return Json.MAPPER.readTree(call(path, HttpRequest.newBuilder()));
    }

    JsonNode post(String path, HttpRequest.BodyPublisher body) throws IOException, InterruptedException {
        return Json.MAPPER.readTree(call(path, HttpRequest.newBuilder().POST(body)));
    }

    long countLines(String path) throws IOException, InterruptedException {
        long lines = 0;
        byte[] piece = new byte[1 << 14];
        try (InputStream file = call(path, HttpRequest.newBuilder())) {
            for (int read = file.read(piece); read >= 0; read = file.read(piece)) {
                for (int at = 0; at < read; at++) {
                    lines += piece[at] == '\n' ? 1 : 0;
                }
            }
        }
        return lines;
    }

    private InputStream call(String path, HttpRequest.Builder request) throws IOException, InterruptedException {
        HttpResponse<InputStream> answer = client.send(
                request.uri(url.resolve(path))
                        .headers("PayOnce-CSRF", csrf, "PayOnce-Merchant", Long.toString(Seeds.DEMO_MERCHANT))
                        .timeout(PATIENCE)
                        .build(),
                HttpResponse.BodyHandlers.ofInputStream());
        if (answer.statusCode() / 100 != 2) {
            throw new IOException(path + " got " + answer.statusCode() + " "
                    + new String(answer.body().readAllBytes(), UTF_8));
        }
        return answer.body();
    }

    @Override
    public void close() {
        client.shutdownNow();
    }
}
