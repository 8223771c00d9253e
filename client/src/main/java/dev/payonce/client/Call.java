package dev.payonce.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One request, fixed before its first try so that every repeat is the same. */
final class Call {
    final String method;
    private final String path;
    private final Map<String, Object> query = new LinkedHashMap<>();
    private byte[] body = new byte[0];
    private @Nullable Path upload;
    private @Nullable Path download;
    private Duration wait = Duration.ZERO;
    private boolean repeatable = true;

    private Call(String method, String path) {
        this.method = method;
        this.path = path;
    }

    static Call of(String method, Object... segments) {
        return new Call(
                method, Arrays.stream(segments).map(Call::segment).collect(Collectors.joining("/", "/v1/", "")));
    }

    static Call get(Object... segments) {
        return of("GET", segments);
    }

    static Call post(Object... segments) {
        return of("POST", segments);
    }

    private static String segment(Object value) {
        if (value.toString().matches("\\.{0,2}")) {
            throw new IllegalArgumentException("A number or id cannot be empty, or only dots");
        }
        return encode(value);
    }

    private static String encode(Object value) {
        return URLEncoder.encode(Json.plain(value).toString(), UTF_8).replace("+", "%20");
    }

    Call query(String name, @Nullable Object value) {
        if (value != null) {
            query.put(name, value);
        }
        return this;
    }

    Call query(Fields<?> filter) {
        query.putAll(filter.values());
        return this;
    }

    /** A new read like this one, of another page. */
    Call page(@Nullable String cursor, @Nullable Integer limit) {
        var page = new Call(method, path);
        page.query.putAll(query);
        return page.query("cursor", cursor).query("limit", limit);
    }

    /** Has the gateway hold the call, for whole seconds. */
    Call waiting(Duration longest) {
        wait = longest;
        return query("wait", longest.toSeconds());
    }

    Call body(Fields<?> fields) {
        return body(fields.values());
    }

    Call body(Map<String, ?> fields) {
        body = Json.MAPPER.writeValueAsBytes(Json.plainFields(fields));
        return this;
    }

    Call uploading(Path file) {
        upload = file;
        return this;
    }

    Call downloading(Path file) {
        download = file;
        return this;
    }

    /** For a call with no number, whose repeat would do it again. */
    Call unrepeatable() {
        repeatable = false;
        return this;
    }

    String target() {
        return query.isEmpty()
                ? path
                : query.entrySet().stream()
                        .map(parameter -> parameter.getKey() + "=" + encode(parameter.getValue()))
                        .collect(Collectors.joining("&", path + "?", ""));
    }

    byte[] json() {
        return body;
    }

    @Nullable
    Path upload() {
        return upload;
    }

    @Nullable
    Path download() {
        return download;
    }

    Duration heldFor() {
        return wait;
    }

    boolean isRepeatable() {
        return repeatable;
    }
}
