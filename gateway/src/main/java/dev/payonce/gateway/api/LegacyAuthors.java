package dev.payonce.gateway.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.infra.value.Refusal;
import io.helidon.http.HeaderNames;
import io.helidon.webserver.http.ServerRequest;
import java.net.URLDecoder;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads why a request changes a rule, and on what condition, from its body or else from its headers. */
final class LegacyAuthors {
    static final Set<String> FIELDS = Set.of("reason", "alert", "if_version", "revert_at");

    private static final String IF_VERSION = "PayOnce-If-Version";
    private static final String REVERT_AT = "PayOnce-Revert-At";

    private LegacyAuthors() {}

    static Author of(String actor, Body body, ServerRequest request) {
        String reason = body.textOrNull("reason", Author.MAX_REASON_CHARS);
        String alert = body.textOrNull("alert", Author.MAX_ALERT_CHARS);
        return Author.of(actor, reason == null ? header(request, "PayOnce-Reason", Author.MAX_REASON_CHARS) : reason)
                .onAlert(alert == null ? header(request, "PayOnce-Alert", Author.MAX_ALERT_CHARS) : alert)
                .expecting(version(body, request))
                .until(revertAt(body, request));
    }

    static void requireConditionsInBody(ServerRequest request) {
        Map.of(IF_VERSION, "if_version", REVERT_AT, "revert_at").forEach((name, field) -> {
            if (request.headers().contains(HeaderNames.create(name))) {
                throw Refusal.invalid(name, "cannot go with a request for approval. Put " + field + " in the body");
            }
        });
    }

    private static @Nullable Long version(Body body, ServerRequest request) {
        if (body.has("if_version")) {
            return body.whole("if_version", 0, Long.MAX_VALUE);
        }
        String text = header(request, IF_VERSION, 64);
        if (text != null && !Query.SERIAL.matcher(text).matches()) {
            throw Refusal.invalid(IF_VERSION, "must be a whole number");
        }
        return text == null ? null : Long.valueOf(text);
    }

    private static @Nullable Instant revertAt(Body body, ServerRequest request) {
        String text = header(request, REVERT_AT, 64);
        return body.has("revert_at") || text == null ? body.timeOrNull("revert_at") : Text.time(REVERT_AT, text);
    }

    /** A header carries anything but ASCII percent-encoded. A plus sign is itself. */
    private static @Nullable String header(ServerRequest request, String name, int maxChars) {
        try {
            return request.headers()
                    .value(HeaderNames.create(name))
                    .map(value -> Text.line(name, URLDecoder.decode(value.replace("+", "%2B"), UTF_8), maxChars))
                    .orElse(null);
        } catch (IllegalArgumentException _) {
            throw Refusal.invalid(name, "is not properly percent-encoded");
        }
    }
}
