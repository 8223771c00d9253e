package dev.payonce.gateway.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.EmptyWebhookSecretException;
import com.standardwebhooks.exceptions.WebhookVerificationException;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.payonce.gateway.infra.value.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import tools.jackson.databind.JsonNode;

/** A merchant's webhook endpoint on loopback. It keeps every request, and answers as it is told to. */
public final class Receiver implements AutoCloseable {
    /** A status that stands for never answering. */
    public static final int HANG = 0;

    public record Received(Map<String, List<String>> headers, String body, int answered) {
        public String id() {
            return headers.get("webhook-id").getFirst();
        }

        public String type() {
            return Json.MAPPER.readTree(body).required("type").asString();
        }

        public JsonNode data() {
            return Json.MAPPER.readTree(body).required("data");
        }

        public boolean signedWith(String secret) {
            try {
                new Webhook(secret).verify(body, headers);
                return true;
            } catch (WebhookVerificationException | EmptyWebhookSecretException _) {
                return false;
            }
        }
    }

    private final Queue<Received> received = new ConcurrentLinkedQueue<>();
    private final HttpServer server;
    private volatile int status = 204;

    public Receiver() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1024);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.createContext("/hook", this::receive);
        server.start();
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/hook";
    }

    /** A redirect points back at this receiver, so following it would show as one more request. */
    public void answerWith(int next) {
        status = next;
    }

    public List<Received> all() {
        return List.copyOf(received);
    }

    /** The events about an order that were answered with success, without repeats. */
    public List<Received> taken(String orderNo) {
        var seen = new HashSet<String>();
        return received.stream()
                .filter(each -> each.answered() / 100 == 2)
                .filter(each -> each.data().path("order_no").asString().equals(orderNo))
                .filter(each -> seen.add(each.id()))
                .toList();
    }

    private void receive(HttpExchange exchange) throws IOException {
        var headers = new HashMap<String, List<String>>();
        exchange.getRequestHeaders().forEach((name, values) -> headers.put(name.toLowerCase(Locale.ROOT), values));
        int answer = status;
        received.add(new Received(headers, new String(exchange.getRequestBody().readAllBytes(), UTF_8), answer));
        if (answer != HANG) {
            exchange.getResponseHeaders().add("Location", url() + "/moved");
            exchange.sendResponseHeaders(answer, -1);
            exchange.close();
        }
    }

    /** Fails if any event that came was not as {@link OpenApi} describes it. */
    @Override
    public void close() {
        server.stop(0);
        received.forEach(each -> OpenApi.checkEvent(each.body()));
    }
}
