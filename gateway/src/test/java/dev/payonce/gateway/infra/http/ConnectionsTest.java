package dev.payonce.gateway.infra.http;

import static dev.payonce.gateway.support.Shop.eventually;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.infra.limit.Requester;
import dev.payonce.gateway.support.RawServer;
import io.helidon.webserver.WebServer;
import io.helidon.webserver.http.ServerRequest;
import io.helidon.webserver.http.ServerResponse;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A real server with a small budget. A path's first part names the caller, as a key would. */
class ConnectionsTest {
    private static final int BUDGET_BYTES = 500_000;
    private static final Duration NEVER = Duration.ofHours(1);

    private final List<Socket> sockets = new ArrayList<>();
    private final CountDownLatch ending = new CountDownLatch(1);
    private Connections connections;
    private WebServer server;

    @Test
    void requestsThatAreHalfSentAreRefusedWithTheCauseAndAWholeOneIsServed() throws IOException {
        serve(new ConnectionBudget(1000, 1000, BUDGET_BYTES, NEVER));
        String half = "POST /body HTTP/1.1\r\nHost: t\r\nContent-Length: 65536\r\n\r\n" + "x".repeat(60_000);
        for (int i = 0; i < 30; i++) {
            send(half);
        }

        eventually(() -> assertThat(connections.count()).isBetween(1, 10));
        eventually(() -> assertThat(connections.heldBytes()).isBetween(1L, (long) BUDGET_BYTES));
        assertThat(sockets)
                .filteredOn(socket -> available(socket) > 0)
                .isNotEmpty()
                .allSatisfy(socket -> assertThat(
                                new String(socket.getInputStream().readNBytes(available(socket)), UTF_8))
                        .startsWith("HTTP/1.1 503")
                        .contains("Retry-After: 1", "only partly sent"));
        assertThat(head(send("POST /body HTTP/1.1\r\nHost: t\r\nContent-Length: 2\r\n\r\n{}")))
                .contains("HTTP/1.1 200 OK");
    }

    @Test
    void answersThatNobodyReadsCostOnlyTheTenantThatHoldsMost() throws IOException {
        serve(new ConnectionBudget(1000, 1000, 50 << 20, NEVER));
        Socket modest = send(get("/modest/large"));
        eventually(() -> assertThat(connections.heldBytes()).isGreaterThan(8 << 20));

        for (int i = 0; i < 6; i++) {
            assertThat(send(get("/greedy/large")).getInputStream().read()).isIn((int) 'H', -1);
        }

        eventually(() -> assertThat(connections.count()).isLessThanOrEqualTo(3));
        assertThat(modest.getInputStream().readNBytes(8 << 20)).hasSize(8 << 20);
    }

    @Test
    void connectionsThatSayNothingMakeWayAndAKnownCallersIdleOneStays() throws IOException {
        serve(new ConnectionBudget(1000, 5, BUDGET_BYTES, NEVER));
        Socket known = send(get("/shop/small"));
        assertThat(head(known)).contains("HTTP/1.1 200 OK");

        for (int i = 0; i < 20; i++) {
            send("");
        }

        assertThat(rest(sockets.get(1))).isEmpty();
        eventually(() -> assertThat(connections.count()).isEqualTo(6));
        RawServer.write(known, get("/shop/small"));
        assertThat(head(known)).contains("HTTP/1.1 200 OK");
    }

    @Test
    void aTenantWhoseWaitsTakeEveryPlaceLosesItsOldestAndIsAskedToHangUp() throws IOException {
        serve(new ConnectionBudget(20, 20, BUDGET_BYTES, NEVER));
        Socket quiet = send(get("/quiet/small"));
        assertThat(head(quiet)).doesNotContain("Connection: close");
        Socket oldest = send(get("/greedy/wait"));
        eventually(() -> assertThat(connections.count()).isEqualTo(2));

        for (int i = 0; i < 18; i++) {
            send(get("/greedy/wait"));
        }

        eventually(() -> assertThat(oldest.getInputStream().available()).isPositive());
        assertThat(rest(oldest)).startsWith("HTTP/1.1 503").contains("Too many of your connections");
        RawServer.write(quiet, get("/quiet/small"));
        assertThat(head(quiet)).contains("HTTP/1.1 200 OK").doesNotContain("Connection: close");
        assertThat(head(send(get("/greedy/small")))).contains("Connection: close");
    }

    @Test
    void aBodyThatStopsArrivingIsTimedOut() throws IOException {
        serve(new ConnectionBudget(1000, 1000, BUDGET_BYTES, Duration.ofMillis(1)));

        Socket stalled = send("POST /body HTTP/1.1\r\nHost: t\r\nContent-Length: 9\r\n\r\n{");

        assertThat(rest(stalled)).startsWith("HTTP/1.1 408").contains("request_timeout");
    }

    @Test
    void aFileMayComeInAnyNumberOfChunksButOneChunkHasALimit() throws IOException {
        serve(new ConnectionBudget(1000, 1000, 200 << 20, NEVER));
        String chunked = "POST /file HTTP/1.1\r\nHost: t\r\nTransfer-Encoding: chunked\r\n\r\n";
        String megabyte = "100000\r\n" + "x".repeat(1 << 20) + "\r\n";

        assertThat(head(send(chunked + megabyte.repeat(24) + "0\r\n\r\n"))).contains("HTTP/1.1 200 OK");
        assertThat(head(send(chunked + "3fffffff\r\n" + "x".repeat(18 << 20))))
                .anyMatch(line -> line.startsWith("HTTP/1.1 413"));
    }

    @Test
    void aCallersAddressIsNeverLookedUp() {
        serve(new ConnectionBudget(10, 10, BUDGET_BYTES, NEVER));

        assertThat(InetAddress.ofLiteral("127.0.0.1").getHostName()).isEqualTo("127.0.0.1");
    }

    @AfterEach
    void everythingIsGivenBack() throws IOException {
        ending.countDown();
        try {
            for (Socket socket : sockets) {
                socket.close();
            }
            eventually(() -> assertThat(connections.count()).isZero());
            assertThat(connections.heldBytes()).isZero();
        } finally {
            server.stop();
            connections.close();
        }
    }

    private void serve(ConnectionBudget budget) {
        connections = new Connections(budget);
        server = WebServer.builder()
                .host("127.0.0.1")
                .port(0)
                .shutdownHook(false)
                .update(connections::meter)
                .routing(routing -> routing.addFilter(connections)
                        .post("/body", (request, response) -> response.send("" + RequestParts.body(request).length))
                        .post(
                                "/file",
                                (request, response) -> response.send(
                                        "" + RequestParts.spool(request, OutputStream.nullOutputStream())))
                        .get("/{tenant}/{what}", this::answer))
                .build()
                .start();
    }

    private void answer(ServerRequest request, ServerResponse response) {
        Connections.identify(new Requester(request.path().pathParameters().get("tenant"), "key"));
        String what = request.path().pathParameters().get("what");
        try {
            if (what.equals("wait")) {
                ending.await();
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        response.send(new byte[what.equals("large") ? 8 << 20 : 0]);
    }

    private static String get(String path) {
        return "GET " + path + " HTTP/1.1\r\nHost: t\r\n\r\n";
    }

    private Socket send(String text) throws IOException {
        var socket = new Socket();
        sockets.add(socket);
        socket.setReceiveBufferSize(1 << 16);
        socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), server.port()));
        socket.setSoTimeout(40_000);
        try {
            RawServer.write(socket, text);
        } catch (SocketException _) {
            // It was refused before all of it was sent.
        }
        return socket;
    }

    private static List<String> head(Socket socket) throws IOException {
        return new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII))
                .lines()
                .takeWhile(line -> !line.isEmpty())
                .toList();
    }

    /** Nothing, if a reset has overtaken the answer. */
    private static int available(Socket socket) {
        try {
            return socket.getInputStream().available();
        } catch (IOException _) {
            return 0;
        }
    }

    private static String rest(Socket socket) throws IOException {
        return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
}
