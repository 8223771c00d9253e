package dev.payonce.gateway.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.payonce.gateway.infra.value.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.Stream;

/** The line from one bank to another: a proxy on loopback that loses, repeats and delays messages as it is told to. */
public final class FaultyLine implements AutoCloseable {
    public static final String SIGNATURE = "PayOnce-Peer-Signature";

    public enum Fate {
        DELIVERED,
        REQUEST_LOST,
        ANSWER_LOST,
        /** Delivered three times at once. */
        REPEATED,
        /** Not delivered. What comes back is the last answer that the line carried, signature and all. */
        CROSSED
    }

    /** A request that was put on the line. */
    public record Sent(String body, String signature) {
        public String get(String field) {
            return Json.MAPPER.readTree(body).path(field).asString();
        }

        public boolean is(String type) {
            return get("type").equals(type);
        }
    }

    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final Queue<Sent> sent = new ConcurrentLinkedQueue<>();
    private final HttpServer server;
    private final URI target;
    private volatile Function<Sent, Fate> script = _ -> Fate.DELIVERED;
    private volatile HttpResponse<String> lastAnswer;

    public FaultyLine(String target) {
        this.target = URI.create(target);
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1024);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.createContext("/", this::carry);
        server.start();
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/";
    }

    public void follow(Function<Sent, Fate> next) {
        script = next;
    }

    public void mend() {
        follow(_ -> Fate.DELIVERED);
    }

    /** Every request so far, whatever became of it, oldest first. */
    public List<Sent> sent() {
        return List.copyOf(sent);
    }

    /** Delivers a request now, however old it is. */
    public HttpResponse<String> deliver(Sent request) {
        return send(request).join();
    }

    private CompletableFuture<HttpResponse<String>> send(Sent request) {
        return CLIENT.sendAsync(
                HttpRequest.newBuilder(target)
                        .timeout(Duration.ofSeconds(30))
                        .header(SIGNATURE, request.signature())
                        .POST(HttpRequest.BodyPublishers.ofString(request.body()))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }

    /** Closing an exchange with no answer drops its connection. */
    private void carry(HttpExchange exchange) throws IOException {
        try (exchange) {
            var request = new Sent(
                    new String(exchange.getRequestBody().readAllBytes(), UTF_8),
                    exchange.getRequestHeaders().getFirst(SIGNATURE));
            Fate fate = script.apply(request);
            sent.add(request);
            HttpResponse<String> answer = switch (fate) {
                case DELIVERED, ANSWER_LOST -> deliver(request);
                case REPEATED ->
                    Stream.generate(() -> send(request)).limit(3).toList().stream()
                            .map(CompletableFuture::join)
                            .toList()
                            .getLast();
                case CROSSED -> lastAnswer;
                case REQUEST_LOST -> null;
            };
            if (answer != null && fate != Fate.ANSWER_LOST) {
                lastAnswer = answer;
                answer.headers()
                        .firstValue(SIGNATURE)
                        .ifPresent(value -> exchange.getResponseHeaders().add(SIGNATURE, value));
                exchange.sendResponseHeaders(answer.statusCode(), 0);
                exchange.getResponseBody().write(answer.body().getBytes(UTF_8));
            }
        } catch (CompletionException _) {
            // The other bank is down.
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
