package dev.payonce.gateway.infra.outbound;

import static dev.payonce.gateway.support.RawServer.endless;
import static dev.payonce.gateway.support.RawServer.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.payonce.gateway.support.RawServer;
import dev.payonce.gateway.support.RawServer.Script;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
@Execution(CONCURRENT)
class OutboundTest {
    private static final Duration SHORT = Duration.ofSeconds(2);
    private static final Duration AMPLE = Duration.ofSeconds(30);
    private static final String HEAD = "HTTP/1.1 200 OK\r\n";
    private static final Script OK = socket -> write(socket, HEAD + "X-Trace: 7\r\nContent-Length: 2\r\n\r\nok");

    @AutoClose
    private final Outbound outbound = new Outbound(InetAddress::isLoopbackAddress);

    @Test
    void answersAreReadWholeOverOneConnection() throws IOException {
        try (var server = new RawServer(OK)) {
            Reply reply = pay(outbound, server.url(), AMPLE);
            assertThat(reply.body()).asString(UTF_8).isEqualTo("ok");
            assertThat(reply.headers()).containsEntry("x-trace", "7");
            assertThat(outbound.post(server.url(), Map.of(), new byte[1], AMPLE))
                    .isEqualTo(200);
            assertThat(pay(outbound, server.url(), AMPLE).successful()).isTrue();
            assertThat(server.connections()).isOne();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"204 No Content", "200 OK\r\nContent-Length: 0"})
    void anEmptyAnswerKeepsItsConnectionToo(String head) throws IOException {
        try (var server = new RawServer(socket -> write(socket, "HTTP/1.1 " + head + "\r\n\r\n"))) {
            outbound.post(server.url(), Map.of(), new byte[1], AMPLE);
            outbound.post(server.url(), Map.of(), new byte[1], AMPLE);
            assertThat(server.connections()).isOne();
        }
    }

    @Test
    void aDownloadMayBeLargerThanAnAnswer(@TempDir Path folder) throws IOException {
        int size = 3 << 20;
        try (var server = new RawServer(
                socket -> write(socket, HEAD + "Content-Length: " + size + "\r\n\r\n" + "x".repeat(size)))) {
            Path file = folder.resolve("file");
            assertThat(outbound.download("GET", server.url(), Map.of(), new byte[0], file, size, AMPLE))
                    .isEqualTo(200);
            assertThat(file).hasSize(size);
        }
    }

    @Test
    void aDownloadIsBoundedInSizeAndInTime(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("file");
        try (var flood = new RawServer(endless(HEAD + "\r\n", "x".repeat(8192), 0));
                var drip = new RawServer(endless(HEAD + "\r\n", "x", 100))) {
            assertThatThrownBy(() -> outbound.download("GET", flood.url(), Map.of(), new byte[0], file, 99_999, AMPLE))
                    .hasMessageContaining("longer than 99999 bytes");
            assertThatThrownBy(() -> outbound.download("GET", drip.url(), Map.of(), new byte[0], file, 99_999, SHORT))
                    .hasMessageContaining("within 2000 ms");
        }
    }

    @Test
    void aRefusedConnectionWasNeverSent() throws IOException {
        try (var notListening = new Socket()) {
            notListening.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            URI url = URI.create("http://127.0.0.1:" + notListening.getLocalPort());
            assertThatThrownBy(() -> pay(outbound, url, AMPLE)).isInstanceOf(NeverSentException.class);
        }
    }

    @Test
    void aHandshakeThatHangsWasNeverSent() throws IOException {
        try (var silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            URI url = URI.create("https://127.0.0.1:" + silent.getLocalPort());
            assertThatThrownBy(() -> pay(outbound, url, SHORT)).isInstanceOf(NeverSentException.class);
        }
    }

    @Test
    void anAddressThatIsNotAllowedIsNotConnectedTo() throws IOException {
        try (var server = new RawServer(OK);
                var barred = new Outbound(_ -> false)) {
            assertThatThrownBy(() -> pay(barred, server.url(), AMPLE)).isInstanceOf(NeverSentException.class);
            assertThat(server.connections()).isZero();
        }
    }

    @Test
    void aLookUpThatHangsIsGivenUp() throws IOException {
        var allowed = new CompletableFuture<Boolean>();
        try (var server = new RawServer(OK);
                var slow = new Outbound(_ -> allowed.join())) {
            assertThatThrownBy(() -> pay(slow, server.url(), AMPLE))
                    .isInstanceOf(NeverSentException.class)
                    .hasMessageContaining("not resolved");
            allowed.complete(true);
            assertThat(pay(slow, server.url(), AMPLE).successful()).isTrue();
            assertThat(server.requests()).isOne();
        }
    }

    static Stream<Named<Script>> faults() {
        return Stream.of(
                named("closed", Socket::close),
                named("reset", socket -> {
                    socket.setSoLinger(true, 0);
                    socket.close();
                }),
                named("silent", _ -> {}),
                named("not HTTP", endless("", "hello\r\n", 1)),
                named("cut short", socket -> {
                    write(socket, HEAD + "Content-Length: 9\r\n\r\nok");
                    socket.close();
                }),
                named("a negative length", socket -> write(socket, HEAD + "Content-Length: -5\r\n\r\n")),
                named("dripping headers", endless(HEAD + "X-Slow: ", "a", 50)),
                named("a dripping body", endless(HEAD + "Content-Length: 99999\r\n\r\n", "a", 50)),
                named("endless interim answers", endless("", "HTTP/1.1 100 Continue\r\n\r\n", 50)),
                named("an endless body", endless(HEAD + "\r\n", "a".repeat(65_536), 1)));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void aFaultAfterTheFirstByteEndsWithinTheLimitProvesNothingAndIsNotRetried(Script fault) throws IOException {
        try (var server = new RawServer(fault)) {
            assertThatThrownBy(() -> pay(outbound, server.url(), SHORT))
                    .isInstanceOf(IOException.class)
                    .isNotInstanceOf(NeverSentException.class);
            assertThat(server.requests()).isOne();
        }
    }

    @Test
    void aPooledConnectionThatTheServerHasClosedIsNotUsed() throws IOException, InterruptedException {
        try (var server = new RawServer(OK)) {
            pay(outbound, server.url(), AMPLE);
            server.hangUp();
            Thread.sleep(250); // A connection counts as idle after 200 ms.

            assertThat(pay(outbound, server.url(), AMPLE).successful()).isTrue();
            assertThat(server.connections()).isEqualTo(2);
            assertThat(server.requests()).isEqualTo(2);
        }
    }

    private static Reply pay(Outbound through, URI url, Duration limit) throws IOException {
        return through.call("POST", url, Map.of(), "{}".getBytes(UTF_8), limit);
    }
}
