package dev.payonce.gateway.infra.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.helidon.http.HeaderNames;
import io.helidon.webserver.http.ServerResponse;

/** The headers of everything that a browser renders: no inline script or style, no other origin, no framing. */
public final class Pages {
    /** There is no {@code form-action}: browsers apply it to the redirect that takes a payer to their wallet. */
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; "
            + "img-src 'self' blob:; connect-src 'self'; base-uri 'none'; frame-ancestors 'none'";

    private Pages() {}

    public static ServerResponse secure(ServerResponse response) {
        return response.header("Content-Security-Policy", POLICY)
                .header("X-Content-Type-Options", "nosniff")
                .header("X-Frame-Options", "DENY")
                .header("Referrer-Policy", "no-referrer");
    }

    public static void sendHtml(ServerResponse response, String html) {
        send(response, "text/html; charset=utf-8", html.getBytes(UTF_8));
    }

    /** Sends a page or a picture that no cache may keep. */
    public static void send(ServerResponse response, String mediaType, byte[] content) {
        secure(response)
                .header(HeaderNames.CACHE_CONTROL, "no-store")
                .header(HeaderNames.CONTENT_TYPE, mediaType)
                .send(content);
    }
}
