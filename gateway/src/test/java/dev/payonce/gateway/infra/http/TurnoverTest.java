package dev.payonce.gateway.infra.http;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.support.Shop;
import io.helidon.webserver.WebServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.ref.WeakReference;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.Test;

class TurnoverTest {
    private static final String CLOSE = "Connection: close";

    @Test
    void callersAreAskedToHangUpOnlyWhileTheNodeIsCrowded() throws IOException {
        WebServer server = serve(2, () -> {});
        try (var first = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
            assertThat(headers(first)).contains("HTTP/1.1 200 OK").doesNotContain(CLOSE);
            try (var second = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
                assertThat(headers(second)).contains("HTTP/1.1 200 OK", CLOSE);
            }
            first.shutdownOutput();
            Shop.eventually(() -> {
                try (var alone = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
                    assertThat(headers(alone)).contains("HTTP/1.1 200 OK").doesNotContain(CLOSE);
                }
            });
        } finally {
            server.stop();
        }
    }

    @Test
    void aClosedConnectionIsLetGoLongBeforeTheNodeIsCrowded() throws IOException {
        var served = new ConcurrentLinkedQueue<WeakReference<Thread>>();
        WebServer server = serve(1000, () -> served.add(new WeakReference<>(Thread.currentThread())));

        try {
            Shop.eventually(() -> {
                try (var caller = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
                    headers(caller);
                }
                System.gc();
                assertThat(served.element().get()).isNull();
            });
        } finally {
            server.stop();
        }
    }

    private static WebServer serve(int maxConnections, Runnable onRequest) {
        return WebServer.builder()
                .host("127.0.0.1")
                .port(0)
                .shutdownHook(false)
                .routing(routing -> routing.addFilter(new Turnover(maxConnections))
                        .get("/", (_, response) -> {
                            onRequest.run();
                            response.send();
                        }))
                .build()
                .start();
    }

    private static List<String> headers(Socket socket) throws IOException {
        socket.getOutputStream().write("GET / HTTP/1.1\r\nHost: test\r\n\r\n".getBytes(US_ASCII));
        return new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII))
                .lines()
                .takeWhile(line -> !line.isEmpty())
                .toList();
    }
}
