package dev.payonce.gateway.infra.http;

import dev.payonce.gateway.infra.value.Refusal;
import io.helidon.common.buffers.DataReader.IncorrectNewLineException;
import io.helidon.common.buffers.DataReader.InsufficientDataAvailableException;
import io.helidon.common.uri.UriQuery;
import io.helidon.http.DirectHandler;
import io.helidon.http.HeaderNames;
import io.helidon.http.RequestException;
import io.helidon.http.Status;
import io.helidon.webserver.http.ServerRequest;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads a request's body and query, within their limits. */
public final class RequestParts {
    public static final int MAX_BODY_BYTES = 64 * 1024;
    public static final long MAX_FILE_BYTES = 1L << 30;

    private static final long MAX_DRAINED_BYTES = 32L << 20;
    private static final String BEARER = "Bearer ";

    private interface BodyReader<T> {
        T read(InputStream body) throws IOException;
    }

    private RequestParts() {}

    /** Refuses a body that is past the limit, cut short or badly chunked. */
    public static byte[] body(ServerRequest request) throws IOException {
        if (request.headers().contentLength().orElse(0) > MAX_DRAINED_BYTES) {
            throw unreadable(Status.REQUEST_ENTITY_TOO_LARGE_413);
        }
        return consume(request, stream -> {
            byte[] bytes = stream.readNBytes(MAX_BODY_BYTES + 1);
            if (bytes.length > MAX_BODY_BYTES) {
                // A caller who is still writing would get a reset instead of the answer.
                drain(stream);
                throw unreadable(Status.REQUEST_ENTITY_TOO_LARGE_413);
            }
            return bytes;
        });
    }

    /** Streams a body into a file, up to the server's own limit, and returns its length. */
    public static long spool(ServerRequest request, OutputStream file) throws IOException {
        return consume(request, stream -> stream.transferTo(file));
    }

    /** Refuses a parameter that is repeated, or is not one of those {@code known}. */
    public static Map<String, String> query(ServerRequest request, Set<String> known) {
        UriQuery query = request.query();
        var parameters = new HashMap<String, String>();
        for (String name : names(query)) {
            if (!known.contains(name)) {
                throw Refusal.invalid(name, "is not a parameter of this request");
            }
            if (query.all(name).size() != 1) {
                throw Refusal.invalid(name, "must have one value");
            }
            parameters.put(name, query.get(name));
        }
        return parameters;
    }

    public static Optional<String> bearerToken(ServerRequest request) {
        return request.headers()
                .first(HeaderNames.AUTHORIZATION)
                .filter(value -> value.regionMatches(true, 0, BEARER, 0, BEARER.length()))
                .map(value -> value.substring(BEARER.length()));
    }

    private static Set<String> names(UriQuery query) {
        try {
            return query.names();
        } catch (IllegalArgumentException | IndexOutOfBoundsException _) {
            throw Refusal.invalid("query", "is not properly percent-encoded");
        }
    }

    private static void drain(InputStream stream) throws IOException {
        long left = MAX_DRAINED_BYTES;
        for (int read = MAX_BODY_BYTES; read > 0 && left > 0; left -= read) {
            read = stream.readNBytes(MAX_BODY_BYTES).length;
        }
    }

    private static <T> T consume(ServerRequest request, BodyReader<T> reader) throws IOException {
        try {
            return reader.read(
                    request.content().hasEntity() ? request.content().inputStream() : InputStream.nullInputStream());
        } catch (InsufficientDataAvailableException | IncorrectNewLineException | NumberFormatException _) {
            throw unreadable(Status.BAD_REQUEST_400);
        }
    }

    /** Answered by {@link Problems#unrouted}, after which the connection is closed. */
    private static RequestException unreadable(Status status) {
        return RequestException.builder()
                .type(DirectHandler.EventType.BAD_REQUEST)
                .status(status)
                .message(status.reasonPhrase())
                .setKeepAlive(false)
                .build();
    }
}
