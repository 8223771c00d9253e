package dev.payonce.gateway.infra.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.infra.database.DatabaseFailure;
import dev.payonce.gateway.infra.limit.Pacer;
import dev.payonce.gateway.infra.limit.Rate;
import dev.payonce.gateway.infra.limit.Requester;
import dev.payonce.gateway.infra.limit.Throttle;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import io.helidon.http.DirectHandler;
import io.helidon.http.HeaderNames;
import io.helidon.http.HttpException;
import io.helidon.http.Status;
import io.helidon.webserver.CloseConnectionException;
import io.helidon.webserver.http.DirectHandlers;
import io.helidon.webserver.http.HttpRouting;
import io.helidon.webserver.http.ServerResponse;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes every error as an RFC 9457 problem. */
public final class Problems {
    private static final Logger LOG = LoggerFactory.getLogger(Problems.class);
    private static final String MEDIA_TYPE = "application/problem+json";

    /** For each tenant, so that a call which always fails cannot fill the disk with its stack trace. */
    private static final Rate FAILURES_LOGGED = new Rate(100, Duration.ofSeconds(1));

    /** The request is not well-formed HTTP. */
    static final ProblemCode BAD_REQUEST = new ProblemCode(Refusal.Kind.INVALID, "bad_request");

    /** The body is longer than 64 KiB, or a file than 1 GiB. */
    static final ProblemCode TOO_LARGE = new ProblemCode(Refusal.Kind.TOO_LARGE, "too_large");

    /** The call may have been recorded. Send it again unchanged. The status can also be 504. */
    static final ProblemCode OUTCOME_UNKNOWN = new ProblemCode(Refusal.Kind.UNKNOWN, "outcome_unknown");

    private static final String LIMITS = "body is longer than " + RequestParts.MAX_BODY_BYTES + " bytes, or for a bill "
            + RequestParts.MAX_FILE_BYTES;
    private static final String MALFORMED = "The request is not well-formed HTTP/1.1, or was cut short.";
    private static final String ASK_AGAIN =
            "The outcome of this call is unknown. Send it again unchanged: under the same number it cannot count twice.";

    private Problems() {}

    public static void register(HttpRouting.Builder routing) {
        // An overloaded node sheds several times what it serves, and those callers should hear of it at once.
        var shed = new Pacer(2000);
        var others = new Pacer(500);
        var logged = new Throttle<Object>(FAILURES_LOGGED);
        routing.error(Throwable.class, (request, response, error) -> {
            (error instanceof Refusal refusal && refusal.kind() == Refusal.Kind.SHED ? shed : others)
                    .pass(Requester.current().tenant());
            switch (error) {
                case Refusal refusal -> refuse(response, refusal);
                case HttpException e -> send(response, e.status(), unserved(e.status()));
                case CloseConnectionException e -> throw e;
                case UncheckedIOException e -> throw new CloseConnectionException("The caller went away", e);
                case DatabaseFailure e -> {
                    if (logged.tryTake(Requester.current().tenant())) {
                        LOG.warn("{} {}", request.prologue().method(), e.getMessage());
                    }
                    send(response, Status.GATEWAY_TIMEOUT_504, unserved(Status.GATEWAY_TIMEOUT_504));
                }
                default -> {
                    if (logged.tryTake(Requester.current().tenant())) {
                        LOG.error("A request failed", error);
                    }
                    send(response, Status.INTERNAL_SERVER_ERROR_500, unserved(Status.INTERNAL_SERVER_ERROR_500));
                }
            }
        });
    }

    /** For requests that are too broken to be routed. */
    public static DirectHandlers unrouted() {
        DirectHandler handler = (_, _, status, _, _) -> DirectHandler.TransportResponse.builder()
                .status(status)
                .header(HeaderNames.CONTENT_TYPE, MEDIA_TYPE)
                .entity(unserved(status))
                .build();
        var handlers = DirectHandlers.builder();
        for (DirectHandler.EventType type : DirectHandler.EventType.values()) {
            handlers.addHandler(type, handler);
        }
        return handlers.build();
    }

    /** A whole HTTP answer, for a connection that is closed in the middle of a request. */
    static byte[] lastAnswer(Refusal refusal) {
        Status status = Status.create(refusal.kind().status);
        String problem = new String(problem(status, refusal), UTF_8);
        return "HTTP/1.1 %s\r\nConnection: close\r\n%sContent-Type: %s\r\nContent-Length: %d\r\n\r\n%s"
                .formatted(
                        status.text(),
                        refusal.isShed() ? "Retry-After: 1\r\n" : "",
                        MEDIA_TYPE,
                        problem.getBytes(UTF_8).length,
                        problem)
                .getBytes(UTF_8);
    }

    private static void refuse(ServerResponse response, Refusal refusal) {
        if (refusal.isShed()) {
            response.header(
                    HeaderNames.RETRY_AFTER, Objects.toString(refusal.facts().get(Problem.RETRY_AFTER.name()), "1"));
        } else if (refusal.kind() == Refusal.Kind.UNAUTHENTICATED) {
            response.header(HeaderNames.WWW_AUTHENTICATE, "Bearer");
        }
        Status status = Status.create(refusal.kind().status);
        send(response, status, problem(status, refusal));
    }

    private static void send(ServerResponse response, Status status, byte[] problem) {
        response.status(status).header(HeaderNames.CONTENT_TYPE, MEDIA_TYPE).send(problem);
    }

    /** The problem for a request that no route answered, of which only the status is known. */
    private static byte[] unserved(Status status) {
        return problem(
                status,
                switch (status.code()) {
                    case 404 -> ProblemCode.NOT_FOUND.refuse("No route has this method and path. See /openapi.json.");
                    case 413 -> TOO_LARGE.refuse("body", LIMITS);
                    case 500, 504 -> OUTCOME_UNKNOWN.refuse(ASK_AGAIN);
                    default -> BAD_REQUEST.refuse(MALFORMED);
                });
    }

    private static byte[] problem(Status status, Refusal refusal) {
        return Json.MAPPER.writeValueAsBytes(new Problem(
                "urn:payonce:problem:" + refusal.code(),
                status.reasonPhrase(),
                status.code(),
                refusal.code(),
                String.valueOf(refusal.getMessage()),
                refusal.facts()));
    }
}
