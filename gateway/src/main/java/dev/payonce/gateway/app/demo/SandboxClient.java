package dev.payonce.gateway.app.demo;

import dev.payonce.gateway.infra.outbound.Outbound;
import dev.payonce.gateway.infra.outbound.Reply;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Map;

/** The demo's calls to the sandbox's control API. */
public final class SandboxClient implements AutoCloseable {
    private static final ProblemCode NO_SANDBOX = new ProblemCode(Refusal.Kind.SHED, "no_sandbox");
    private static final ProblemCode DAY_NOT_ENDED = ProblemCode.conflict("day_not_ended");
    private static final ProblemCode CLOCK_NOT_MOVED = ProblemCode.conflict("clock_not_moved");

    private static final Duration LIMIT = Duration.ofSeconds(4);

    /** Longer than the sandbox waits for its own delayed work. */
    private static final Duration MOVE_LIMIT = Duration.ofSeconds(20);

    private final URI url;
    private final Outbound outbound = new Outbound(_ -> true);

    public SandboxClient(URI url) {
        this.url = url;
    }

    /** Ends the account's business day, and returns its date. */
    LocalDate cutDay(String payee) {
        Reply reply = post("day-ends", Map.of("payee", payee));
        if (!reply.successful()) {
            throw DAY_NOT_ENDED.refuse("The sandbox did not end the day of account " + payee + ".");
        }
        return LocalDate.parse(
                Json.MAPPER.readTree(reply.body()).required("date").asString());
    }

    /** Moves its clock to this offset from the real time, unless it is further ahead, and returns its offset. */
    long moveClockTo(long offsetMs) {
        Reply reply = call("POST", "clock", Json.MAPPER.writeValueAsBytes(Map.of("offset_ms", offsetMs)), MOVE_LIMIT);
        if (reply.successful()) {
            return Json.MAPPER.readTree(reply.body()).required("offset_ms").asLong();
        }
        // Release 0.1.0's sandbox has no clock to move. It can serve a demo that stays on the real time.
        if (offsetMs == 0) {
            return 0;
        }
        throw CLOCK_NOT_MOVED.refuse("The sandbox did not move its clock. It goes at most five years ahead.");
    }

    Reply get(String resource) {
        return call("GET", resource, new byte[0], LIMIT);
    }

    Reply post(String resource, Object body) {
        return call("POST", resource, Json.MAPPER.writeValueAsBytes(body), LIMIT);
    }

    private Reply call(String method, String resource, byte[] body, Duration limit) {
        try {
            return outbound.call(method, URI.create(url + "/sandbox/" + resource), Map.of(), body, limit);
        } catch (IOException _) {
            throw NO_SANDBOX.refuse("The sandbox does not answer.");
        }
    }

    @Override
    public void close() {
        outbound.close();
    }
}
