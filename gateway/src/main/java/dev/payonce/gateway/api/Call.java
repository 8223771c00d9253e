package dev.payonce.gateway.api;

import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.merchant.ApiKey;
import dev.payonce.gateway.payment.Budget;
import dev.payonce.gateway.value.Created;
import dev.payonce.gateway.value.Json;
import dev.payonce.gateway.value.MerchantId;
import dev.payonce.gateway.value.Refusal;
import io.helidon.http.Header;
import io.helidon.http.HeaderValues;
import io.helidon.webserver.http.ServerRequest;
import io.helidon.webserver.http.ServerResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.Set;

/** One authenticated request, and the means to answer it. */
public final class Call {
    private static final int MAX_BODY_BYTES = 64 * 1024;
    private static final Header REPLAYED = HeaderValues.createCached("Idempotent-Replayed", "true");
    private static final Header NO_STORE = HeaderValues.createCached("Cache-Control", "no-store");

    private final ServerRequest request;
    private final ServerResponse response;
    private final ApiKey key;
    private final byte[] body;
    private final Budget budget;

    Call(ServerRequest request, ServerResponse response, ApiKey key, byte[] body, Budget budget) {
        this.request = request;
        this.response = response;
        this.key = key;
        this.body = body;
        this.budget = budget;
    }

    /** Reads a body, refusing one that is past the limit. */
    public static byte[] read(ServerRequest request) throws IOException {
        if (!request.content().hasEntity()) {
            return new byte[0];
        }
        InputStream stream = request.content().inputStream();
        byte[] bytes = stream.readNBytes(MAX_BODY_BYTES + 1);
        if (bytes.length > MAX_BODY_BYTES) {
            // A caller who is still writing would get a reset instead of the answer. The server bounds how much.
            stream.transferTo(OutputStream.nullOutputStream());
            throw new Refusal(
                    Refusal.Kind.TOO_LARGE,
                    "too_large",
                    "body is longer than " + MAX_BODY_BYTES + " bytes",
                    Map.of("field", "body"));
        }
        return bytes;
    }

    public MerchantId merchant() {
        return requireNonNull(key.merchant());
    }

    public Budget budget() {
        return budget;
    }

    public Body body(Set<String> fields) {
        return new Body(body, fields);
    }

    public Query query(String... parameters) {
        return new Query(request.query(), Set.of(parameters));
    }

    /** The business number or id that stands in the path under this name. */
    public String path(String name) {
        return Text.number(name, request.path().pathParameters().get(name));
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
        if (created.replayed()) {
            response.header(REPLAYED);
        }
        answer(created.replayed() ? 200 : 201, created.resource());
    }

    /** For an answer that is not JSON. */
    public ServerResponse response() {
        return response;
    }
}
