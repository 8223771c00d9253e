package dev.payonce.gateway.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.core.api.User;
import dev.payonce.gateway.core.degradation.TimeBudget;
import dev.payonce.gateway.core.merchant.Merchants;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Refusal;
import io.helidon.common.buffers.DataReader.IncorrectNewLineException;
import io.helidon.common.buffers.DataReader.InsufficientDataAvailableException;
import io.helidon.http.DirectHandler;
import io.helidon.http.Header;
import io.helidon.http.HeaderValues;
import io.helidon.http.RequestException;
import io.helidon.http.Status;
import io.helidon.webserver.http.ServerRequest;
import io.helidon.webserver.http.ServerResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One authenticated request, and the means to answer it. */
public final class Call {
    static final int MAX_BODY_BYTES = 64 * 1024;
    private static final long MAX_DRAINED_BYTES = 32L << 20;
    private static final Header REPLAYED = HeaderValues.createCached("Idempotent-Replayed", "true");
    private static final Header NO_STORE = HeaderValues.createCached("Cache-Control", "no-store");

    private final ServerRequest request;
    private final ServerResponse response;
    private final Caller caller;
    private final byte[] body;
    private final TimeBudget budget;

    Call(ServerRequest request, ServerResponse response, Caller caller, byte[] body, TimeBudget budget) {
        this.request = request;
        this.response = response;
        this.caller = caller;
        this.body = body;
        this.budget = budget;
    }

    /** Reads a body, refusing one that is past the limit, cut short or badly chunked. */
    public static byte[] read(ServerRequest request) throws IOException {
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
    static long spool(ServerRequest request, OutputStream file) throws IOException {
        return consume(request, stream -> stream.transferTo(file));
    }

    private static void drain(InputStream stream) throws IOException {
        long left = MAX_DRAINED_BYTES;
        for (int read = MAX_BODY_BYTES; read > 0 && left > 0; left -= read) {
            read = stream.readNBytes(MAX_BODY_BYTES).length;
        }
    }

    private interface BodyReader<T> {
        T read(InputStream body) throws IOException;
    }

    private static <T> T consume(ServerRequest request, BodyReader<T> reader) throws IOException {
        try {
            return reader.read(
                    request.content().hasEntity() ? request.content().inputStream() : InputStream.nullInputStream());
        } catch (InsufficientDataAvailableException | IncorrectNewLineException | NumberFormatException _) {
            throw unreadable(Status.BAD_REQUEST_400);
        }
    }

    /** Answered by the server, after which the connection is closed. */
    private static RequestException unreadable(Status status) {
        return RequestException.builder()
                .type(DirectHandler.EventType.BAD_REQUEST)
                .status(status)
                .message(status.reasonPhrase())
                .setKeepAlive(false)
                .build();
    }

    public MerchantId merchant() {
        if (caller.merchant() == null) {
            throw Refusal.invalid(MerchantHeader.NAME.defaultCase(), "must name the merchant that this call is about");
        }
        return caller.merchant();
    }

    /** Names the key or the user in a record of who did what. */
    public String credential() {
        return caller.credential();
    }

    boolean has(Scope scope) {
        return caller.scopes().contains(scope);
    }

    /** Null for a key. */
    @Nullable
    User user() {
        return caller.user();
    }

    Call as(String credential) {
        return new Call(request, response, caller.as(credential), body, budget);
    }

    String bodyText() {
        return new String(body, UTF_8);
    }

    public TimeBudget budget() {
        return budget;
    }

    public Body body(Set<String> fields) {
        return new Body(body, fields);
    }

    /** The body of a request that changes a rule: these fields, and those that {@link #author} reads. */
    public Body ruleBody(String... fields) {
        return body(
                Stream.concat(Stream.of(fields), LegacyAuthors.FIELDS.stream()).collect(Collectors.toSet()));
    }

    /** Who changes a rule by this request, why, and on what condition. */
    public Author author() {
        return LegacyAuthors.of(credential(), new Body(body), request);
    }

    /** Refuses any other parameter. Every GET route starts with this; no other route takes any. */
    public Query query(String... parameters) {
        return new Query(request.query(), Set.of(parameters));
    }

    /** The business number or id that stands in the path under this name. */
    public String path(String name) {
        return Text.number(name, request.path().pathParameters().get(name));
    }

    /** A serial id in the path. Any other text names nothing. */
    public long serial(String name, String what) {
        String text = path(name);
        if (!Query.SERIAL.matcher(text).matches()) {
            throw Refusal.notFound("such " + what);
        }
        return Long.parseLong(text);
    }

    /** The merchant that an operator's path names. */
    public MerchantId merchantIn(Merchants merchants) {
        return merchants.get(new MerchantId(serial("merchant", "merchant"))).id();
    }

    public void answer(Object resource) {
        answer(200, resource);
    }

    public void answer(int status, Object resource) {
        response.status(status)
                .header(HeaderValues.CONTENT_TYPE_JSON)
                .header(NO_STORE)
                .send(Json.MAPPER.writeValueAsBytes(resource));
    }

    public void answerCreate(Created<?> created) {
        answerOnce(201, created);
    }

    /** For a step that happens once to a resource that already exists. */
    public void answerRepeatable(Created<?> step) {
        answerOnce(200, step);
    }

    private void answerOnce(int firstTime, Created<?> result) {
        if (result.replayed()) {
            response.header(REPLAYED);
        }
        answer(result.replayed() ? 200 : firstTime, result.resource());
    }

    /** For an answer that is not JSON. */
    public ServerResponse response() {
        return response;
    }
}
