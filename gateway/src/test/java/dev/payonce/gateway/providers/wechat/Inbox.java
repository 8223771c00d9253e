package dev.payonce.gateway.providers.wechat;

import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.infra.outbound.Reply;
import dev.payonce.gateway.providers.channel.TestConnector;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.HashMap;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** A loopback address for callbacks, which a connector reads and acknowledges. */
final class Inbox implements AutoCloseable {
    private final BlockingQueue<Optional<ProviderReport>> callbacks = new LinkedBlockingQueue<>();
    private final HttpServer server;

    Inbox() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    }

    URI url() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/");
    }

    void open(TestConnector connector) {
        server.createContext("/", exchange -> receive(exchange, connector));
        server.start();
    }

    private void receive(HttpExchange exchange, TestConnector connector) throws IOException {
        try (exchange) {
            var headers = new HashMap<String, String>();
            exchange.getRequestHeaders()
                    .forEach((name, values) -> headers.put(name.toLowerCase(Locale.ROOT), values.getFirst()));
            Optional<ProviderReport> report =
                    connector.readCallback(headers, exchange.getRequestBody().readAllBytes());
            callbacks.add(report);
            Reply answer = connector.acknowledge(report.isPresent());
            exchange.sendResponseHeaders(answer.status(), answer.body().length == 0 ? -1 : answer.body().length);
            exchange.getResponseBody().write(answer.body());
        }
    }

    Optional<ProviderReport> next() throws InterruptedException {
        return requireNonNull(callbacks.poll(30, TimeUnit.SECONDS), "No callback came");
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
