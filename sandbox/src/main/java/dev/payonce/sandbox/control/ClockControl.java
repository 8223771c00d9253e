package dev.payonce.sandbox.control;

import dev.payonce.sandbox.network.Later;
import dev.payonce.sandbox.store.Json;
import dev.payonce.sandbox.store.SandboxClock;
import dev.payonce.sandbox.wire.Problem;
import dev.payonce.sandbox.wire.Reply;
import io.helidon.webserver.http.HttpRules;
import io.helidon.webserver.http.HttpService;
import io.helidon.webserver.http.ServerRequest;
import java.time.Duration;
import java.time.Instant;

/** Reads and moves the sandbox's clock. A move names the whole offset, so it is safe to repeat. */
public final class ClockControl implements HttpService {
    /** Half the life of the sandbox's certificates. */
    private static final long MAX_OFFSET_MS = Duration.ofDays(5 * 365).toMillis();

    private final SandboxClock clock;
    private final Later later;

    public ClockControl(SandboxClock clock, Later later) {
        this.clock = clock;
        this.later = later;
    }

    @Override
    public void routing(HttpRules rules) {
        rules.get("/sandbox/clock", Reply.answering(_ -> read())).post("/sandbox/clock", Reply.answering(this::move));
    }

    private Object move(ServerRequest request) {
        long offsetMs = Requests.required(
                "offset_ms", Requests.read(request, Requests.ClockMove.class).offsetMs());
        if (offsetMs < 0 || offsetMs > MAX_OFFSET_MS) {
            throw Problem.invalid("offset_ms must be from 0 to " + MAX_OFFSET_MS);
        }
        try {
            later.moveClockTo(offsetMs);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw Problem.conflict("the sandbox is closing");
        }
        return read();
    }

    private Object read() {
        return Json.object()
                .put("now", Instant.ofEpochMilli(clock.millis()).toString())
                .put("offset_ms", clock.offsetMs());
    }
}
