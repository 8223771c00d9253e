package dev.payonce.gateway.infra.http;

import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.infra.value.Refusal;
import io.helidon.http.HeaderNames;
import io.helidon.http.Status;
import io.helidon.webserver.http.HttpRouting;
import io.helidon.webserver.http.ServerRequest;
import io.helidon.webserver.http.ServerResponse;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Serves the jar's {@code /assets/}. A browser keeps a file but checks it on each use, so it never runs a stale one. */
public final class Assets {
    private static final Pattern PATH = Pattern.compile("(?:/[a-z0-9-]+){2,4}\\.(css|js|svg)");
    private static final Map<String, String> TYPES =
            Map.of("css", "text/css; charset=utf-8", "js", "text/javascript; charset=utf-8", "svg", "image/svg+xml");

    private static final Map<String, byte[]> READ = new ConcurrentHashMap<>();

    private Assets() {}

    public static void register(HttpRouting.Builder routing) {
        routing.get("/assets/*", Assets::serve);
        // A service worker may serve only pages at or below its own address.
        routing.get("/worker.js", (request, response) -> serve("/assets/offline/worker.js", request, response));
    }

    /** Answers with the resource that has the request's path. */
    public static void serve(ServerRequest request, ServerResponse response) throws IOException {
        serve(request.path().absolute().path(), request, response);
    }

    private static void serve(String resource, ServerRequest request, ServerResponse response) throws IOException {
        Matcher path = PATH.matcher(resource);
        if (!path.matches()) {
            throw Refusal.notFound("such file");
        }
        send(path.group(1), read(path.group()), request, response);
    }

    /** Sends content of this {@code type}, which is the ending of a file's name. */
    public static void send(String type, byte[] content, ServerRequest request, ServerResponse response) {
        String tag = "\"" + UUID.nameUUIDFromBytes(content) + "\"";
        Pages.secure(response).header(HeaderNames.CACHE_CONTROL, "no-cache").header(HeaderNames.ETAG, tag);
        if (request.headers().first(HeaderNames.IF_NONE_MATCH).orElse("").contains(tag)) {
            response.status(Status.NOT_MODIFIED_304).send();
        } else {
            response.header(HeaderNames.CONTENT_TYPE, requireNonNull(TYPES.get(type)))
                    .send(content);
        }
    }

    /** The content is kept, and shared by all callers. None may change it. */
    public static byte[] read(String resource) throws IOException {
        byte[] known = READ.get(resource);
        if (known != null) {
            return known;
        }
        try (InputStream content = Assets.class.getResourceAsStream(resource)) {
            if (content == null) {
                throw Refusal.notFound("such file");
            }
            byte[] bytes = content.readAllBytes();
            READ.put(resource, bytes);
            return bytes;
        }
    }
}
