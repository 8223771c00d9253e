package dev.payonce.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;

/** A merchant's callback endpoint. */
final class Shop implements AutoCloseable {
    record Callback(Headers headers, String body) {}

    final BlockingQueue<Callback> received = new LinkedBlockingQueue<>();

    /** How many callbacks to refuse before acknowledging any. */
    final AtomicInteger refusals = new AtomicInteger();

    volatile String acknowledgement = "success";

    private final HttpServer server;

    Shop() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/", exchange -> {
            try (exchange) {
                byte[] answer = acknowledgement.getBytes(UTF_8);
                int status = refusals.getAndDecrement() > 0 ? 500 : 200;
                received.add(new Callback(
                        exchange.getRequestHeaders(),
                        new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
                exchange.sendResponseHeaders(status, answer.length);
                exchange.getResponseBody().write(answer);
            }
        });
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/notify";
    }

    Callback next() {
        return await().pollInterval(Duration.ofMillis(5)).until(received::poll, Objects::nonNull);
    }

    void staysQuiet() {
        await().during(Duration.ofMillis(300)).until(received::isEmpty);
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
