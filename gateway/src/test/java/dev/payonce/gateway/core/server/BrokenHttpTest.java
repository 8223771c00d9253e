package dev.payonce.gateway.core.server;

import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.RawServer;
import dev.payonce.gateway.support.Shop;
import java.io.IOException;
import java.net.Socket;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Requests that no HTTP client would send, written straight to the gateway's socket. */
@Audited
class BrokenHttpTest {
    @AutoClose
    private static final Shop SHOP = new Shop(WECHAT);

    private static final String HEADERS = "Host: test\r\nAuthorization: Bearer " + SHOP.api.key() + "\r\n";
    private static final String POST = "POST /v1/payments HTTP/1.1\r\n" + HEADERS;
    private static final String CHUNKED = POST + "Transfer-Encoding: chunked\r\n\r\n";
    private static final String SALE = Json.write(Shop.sale("tea", "subject", "tea"));

    static Stream<Arguments> requests() {
        return Stream.of(
                argumentSet("not HTTP", 400, "hello\r\n\r\n"),
                argumentSet("bare line feeds", 400, "GET /v1/payments HTTP/1.1\nHost: test\n\n"),
                argumentSet("no version", 400, "GET /v1/payments\r\n\r\n"),
                argumentSet("a cut version", 400, "GET /v1/payments H\r\n\r\n"),
                argumentSet("no host", 400, "GET /v1/payments HTTP/1.1\r\n\r\n"),
                argumentSet("a bad escape in the path", 400, get("/v1/payments/%zz")),
                argumentSet("half an escape in the path", 400, get("/v1/payments/a%")),
                argumentSet("a bad escape in the query", 400, get("/v1/payments?terminal=%zz")),
                argumentSet("half an escape in the query", 400, get("/v1/payments?terminal=%f")),
                argumentSet("raw bytes in the query", 400, get("/v1/payments?terminal=\u00ff\0")),
                argumentSet("raw bytes in the path", 400, get("/v1/payments/\u00ff\0")),
                argumentSet("a path above the root", 404, get("/../../v2")),
                argumentSet("no path", 404, get("*")),
                argumentSet("a long path", 414, get("/v1/payments/" + "a".repeat(5000))),
                argumentSet("a header with no colon", 400, POST + "hello\r\n\r\n"),
                argumentSet("a NUL in a header", 400, POST + "X-Note: a\0b\r\n\r\n"),
                argumentSet("long headers", 400, POST + "X-Note: " + "a".repeat(17_000) + "\r\n\r\n"),
                argumentSet("a bad chunk to no route", 404, CHUNKED.replace("/v1/", "/v0/") + "zz\r\n"),
                argumentSet("a length in words", 400, POST + "Content-Length: ten\r\n\r\n"),
                argumentSet("a negative length", 400, POST + "Content-Length: -1\r\n\r\n"),
                argumentSet("two lengths", 400, POST + "Content-Length: 1\r\nContent-Length: 2\r\n\r\n{}"),
                argumentSet("a huge length", 413, POST + "Content-Length: 99999999999\r\n\r\n"),
                argumentSet("a body cut short", 400, POST + "Content-Length: 999\r\n\r\n" + SALE),
                argumentSet("two framings", 400, CHUNKED.replace("\r\n\r\n", "\r\nContent-Length: 2\r\n\r\n{}")),
                argumentSet("a bad chunk size", 400, CHUNKED + "zz\r\n"),
                argumentSet("a bad chunk line", 400, CHUNKED + "2\n{}\n0\n\n"),
                argumentSet("a huge chunk size", 413, CHUNKED + "7ffffff0\r\n"),
                argumentSet("no last chunk", 400, CHUNKED + chunk(SALE)),
                argumentSet(
                        "chunks past the limit",
                        413,
                        CHUNKED + chunk(" ".repeat(4096)).repeat(500) + chunk("")));
    }

    @ParameterizedTest
    @MethodSource("requests")
    void brokenHttpGetsAProblem(int status, String request) throws IOException {
        try (var _ = new Unharmed(SHOP)) {
            assertThat(exchange(request))
                    .startsWith("HTTP/1.1 " + status)
                    .contains("application/problem+json", "\"status\":" + status)
                    .containsOnlyOnce("HTTP/1.1 ");
        }
    }

    @Test
    void aGoodBodyMayComeInChunks() throws IOException {
        String request = CHUNKED + chunk(SALE.substring(0, 9)) + chunk(SALE.substring(9)) + chunk("");
        assertThat(exchange(request)).startsWith("HTTP/1.1 201");
    }

    private static String get(String target) {
        return "GET " + target + " HTTP/1.1\r\n" + HEADERS + "\r\n";
    }

    private static String chunk(String text) {
        return Integer.toHexString(text.length()) + "\r\n" + text + "\r\n";
    }

    private static String exchange(String request) throws IOException {
        try (var socket = new Socket(SHOP.api.base().getHost(), SHOP.api.base().getPort())) {
            socket.setSoTimeout(30_000);
            RawServer.write(socket, request);
            socket.shutdownOutput();
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }
}
