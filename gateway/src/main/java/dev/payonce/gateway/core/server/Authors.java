package dev.payonce.gateway.core.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.api.RuleChange;
import dev.payonce.gateway.infra.schema.Text;
import dev.payonce.gateway.infra.value.Refusal;
import io.helidon.http.HeaderNames;
import io.helidon.webserver.http.ServerRequest;
import java.net.URLDecoder;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads why a request changes a rule, and on what condition, from its body or else from its headers. */
public final class Authors {
    private static final String IF_VERSION = "PayOnce-If-Version";
    private static final String REVERT_AT = "PayOnce-Revert-At";

    private Authors() {}

    static Author of(String actor, RuleChange body, ServerRequest request) {
        return Author.of(
                        actor,
                        body.reason() != null
                                ? body.reason()
                                : header(request, "PayOnce-Reason", Author.MAX_REASON_CHARS))
                .onAlert(body.alert() != null ? body.alert() : header(request, "PayOnce-Alert", Author.MAX_ALERT_CHARS))
                .expecting(body.ifVersion() != null ? body.ifVersion() : version(request))
                .until(body.revertAt() != null ? body.revertAt() : revertAt(request));
    }

    /** An approver sees the body alone, and sends it again without the requester's headers. */
    public static void requireConditionsInBody(ServerRequest request) {
        Map.of(IF_VERSION, "if_version", REVERT_AT, "revert_at").forEach((name, field) -> {
            if (request.headers().contains(HeaderNames.create(name))) {
                throw Refusal.invalid(name, "cannot go with a request for approval. Put " + field + " in the body");
            }
        });
    }

    private static @Nullable Long version(ServerRequest request) {
        String text = header(request, IF_VERSION, 64);
        if (text != null && !Text.SERIAL.matcher(text).matches()) {
            throw Refusal.invalid(IF_VERSION, "must be a whole number");
        }
        return text == null ? null : Long.valueOf(text);
    }

    private static @Nullable Instant revertAt(ServerRequest request) {
        String text = header(request, REVERT_AT, 64);
        return text == null ? null : Text.time(REVERT_AT, text);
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
