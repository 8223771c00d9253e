package dev.payonce.sandbox.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.payonce.sandbox.books.Standing;
import io.helidon.webserver.http.ServerRequest;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.Charset;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.node.ObjectNode;

/** Addresses and URL-encoded forms. */
public final class Urls {
    public static final String CASHIER_PATH = "/sandbox/cashier";

    private Urls() {}

    /** The sandbox's own root. */
    public static String root(int port) {
        return "http://127.0.0.1:" + port;
    }

    public static String root(ServerRequest request) {
        return root(request.localPeer().port());
    }

    /** The page on which a browser can pay this order. */
    public static String cashier(ServerRequest request, Standing trade) {
        return root(request) + CASHIER_PATH + "?order=" + trade.token();
    }

    public static boolean isWeb(String url) {
        try {
            var uri = new URI(url);
            return uri.getHost() != null && ("http".equals(uri.getScheme()) || "https".equals(uri.getScheme()));
        } catch (URISyntaxException _) {
            return false;
        }
    }

    /** The URL with these parameters added to its query. */
    public static String with(String url, Map<String, String> parameters) {
        int fragment = url.contains("#") ? url.indexOf('#') : url.length();
        String front = url.substring(0, fragment);
        return front + (front.contains("?") ? "&" : "?") + encode(parameters) + url.substring(fragment);
    }

    public static String query(ServerRequest request) {
        return request.prologue().query().rawValue();
    }

    public static Map<String, String> parameters(ServerRequest request) {
        return decode(query(request), UTF_8);
    }

    public static String encode(Map<String, String> form) {
        return form.entrySet().stream()
                .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue(), UTF_8))
                .collect(joining("&"));
    }

    /**
     * The form's fields, sorted by name.
     *
     * @throws Problem if an escape is malformed
     */
    public static Map<String, String> decode(String form, Charset charset) {
        Map<String, String> fields = new TreeMap<>();
        for (String field : form.split("&", -1)) {
            String[] parts = field.split("=", 2);
            if (parts.length == 2) {
                try {
                    fields.put(URLDecoder.decode(parts[0], charset), URLDecoder.decode(parts[1], charset));
                } catch (IllegalArgumentException _) {
                    throw Problem.invalid(parts[0] + " is not URL-encoded");
                }
            }
        }
        return fields;
    }

    /** The fields as {@code k=v&k=v} with nothing escaped, which is what Alipay and UnionPay sign. */
    public static String joined(Map<String, String> fields) {
        return fields.entrySet().stream()
                .map(field -> field.getKey() + "=" + field.getValue())
                .collect(joining("&"));
    }

    /** A flat object's fields, sorted by name. */
    public static Map<String, String> fields(ObjectNode flat) {
        Map<String, String> fields = new TreeMap<>();
        flat.forEachEntry((name, value) -> fields.put(name, value.asString()));
        return fields;
    }

    /** The request's body, which may be empty. */
    public static byte[] body(ServerRequest request) {
        return request.content().hasEntity() ? request.content().as(byte[].class) : new byte[0];
    }
}
