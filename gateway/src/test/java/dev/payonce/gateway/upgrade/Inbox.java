package dev.payonce.gateway.upgrade;

import static dev.payonce.gateway.upgrade.Caller.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.EmptyWebhookSecretException;
import com.standardwebhooks.exceptions.WebhookVerificationException;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/** A receiver of webhooks on loopback. It takes them only at addresses that still have their token. */
final class Inbox implements AutoCloseable {
    static final String TOKEN = "tok-4f1c9a7e";

    private final Queue<Event> events = new ConcurrentLinkedQueue<>();
    private final Set<String> down = ConcurrentHashMap.newKeySet();
    private final HttpServer server;

    record Event(String receiver, Map<String, List<String>> headers, String text) {
        JsonNode json() {
            return Caller.JSON.readTree(text);
        }

        boolean isSignedWith(String secret) {
            try {
                new Webhook(secret).verify(text, headers);
                return true;
            } catch (WebhookVerificationException | EmptyWebhookSecretException _) {
                return false;
            }
        }
    }

    Inbox() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 256);
        server.createContext("/", this::receive);
        server.start();
    }

    String url(String receiver) {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/" + receiver + "?token=" + TOKEN;
    }

    void takeDown(String receiver) {
        down.add(receiver);
    }

    void bringUp(String receiver) {
        down.remove(receiver);
    }

    List<Event> all() {
        return List.copyOf(events);
    }

    /** Waits for an event of this type that holds the given text. */
    Event await(String receiver, String type, String holding) {
        Predicate<Event> wanted = event -> event.receiver().equals(receiver)
                && Caller.text(event.json(), "type").equals(type)
                && event.text().contains(holding);
        eventually(() -> assertThat(events.stream().anyMatch(wanted))
                .as("%s of %s at %s", type, holding, receiver)
                .isTrue());
        return events.stream().filter(wanted).findFirst().orElseThrow();
    }

    private void receive(HttpExchange exchange) throws IOException {
        try (exchange) {
            String receiver = exchange.getRequestURI().getPath().substring(1);
            var headers = new HashMap<String, List<String>>();
            exchange.getRequestHeaders().forEach((name, values) -> headers.put(name.toLowerCase(Locale.ROOT), values));
            String text = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            boolean taken = !down.contains(receiver)
                    && ("token=" + TOKEN).equals(exchange.getRequestURI().getQuery());
            if (taken) {
                events.add(new Event(receiver, headers, text));
            }
            exchange.sendResponseHeaders(taken ? 204 : 503, -1);
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
