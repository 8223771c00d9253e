package dev.payonce.gateway.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.app.Areas;
import dev.payonce.gateway.app.demo.DemoRoutes;
import dev.payonce.gateway.app.demo.Enrolment;
import dev.payonce.gateway.app.demo.MovableClock;
import dev.payonce.gateway.app.demo.SandboxClient;
import dev.payonce.gateway.infra.value.Beijing;
import dev.payonce.sandbox.Sandbox;
import io.helidon.webserver.http.HttpRouting;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.TemporalAdjusters;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A database, a sandbox and a node on a clock that a test moves. No other test sees its time, and it starts on a Tuesday
 * at noon in Beijing, so nothing depends on the hour of the run. Time also passes by itself. Closing it runs the audit.
 */
public final class MovableStage implements AutoCloseable {
    private static final int MOST_SECONDS_AWAITED = 60;
    private static byte[] sandboxKeys;

    public final String jdbcUrl;
    public final MovableClock clock;
    public final Stage.Node first;

    private final List<Stage.Node> nodes = new ArrayList<>();
    private final Path folder;
    private final Sandbox sandbox;
    private final SandboxClient control;

    public MovableStage() {
        this(Stage.newDatabase());
    }

    public MovableStage(String jdbcUrl) {
        this.jdbcUrl = jdbcUrl;
        try {
            folder = Files.createTempDirectory("payonce-sandbox");
            Files.write(folder.resolve("keys.jsonl"), sandboxKeys());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        sandbox = Sandbox.start(0, folder);
        control = new SandboxClient(sandbox.url());
        clock = new MovableClock(control);
        first = addNode();
        LocalDate tuesday = Beijing.date(now()).with(TemporalAdjusters.next(DayOfWeek.TUESDAY));
        jump(Duration.between(
                now(), tuesday.atTime(LocalTime.NOON).atZone(Beijing.ZONE).toInstant()));
    }

    /** Making a sandbox's keys costs more than all the rest of a stage, so they are made once. */
    private static synchronized byte[] sandboxKeys() throws IOException {
        if (sandboxKeys == null) {
            Path folder = Files.createTempDirectory("payonce-sandbox");
            try (var maker = Sandbox.start(0, folder)) {
                Enrolment.everywhere(maker.url(), "keys");
            }
            sandboxKeys = Files.readAllBytes(folder.resolve("keys.jsonl"));
            Stage.delete(folder);
        }
        return sandboxKeys;
    }

    public Stage.Node addNode() {
        return addNode(_ -> _ -> {});
    }

    /** A node that serves the demo's page and calls too. */
    public Stage.Node addDemoNode() {
        return addNode(areas -> DemoRoutes.addTo(areas, control, clock));
    }

    private Stage.Node addNode(Function<Areas, Consumer<HttpRouting.Builder>> extraRoutes) {
        nodes.add(Stage.Node.start(jdbcUrl, new Http(sandbox.url(), null), Stage.LOOPBACK, areas -> {
            clock.add(areas.infra);
            return extraRoutes.apply(areas);
        }));
        return nodes.getLast();
    }

    public Instant now() {
        return clock.now();
    }

    /** The time so much later, as the API takes it. */
    public String in(Duration later) {
        return now().plus(later).toString();
    }

    /** Lets the time pass, and returns once the jobs that fell due have run. */
    public void advance(Duration by) {
        assertThat(clock.advance(by)).as("the jobs that fell due have run").isTrue();
    }

    /** As {@link #advance}, but as if every node had been down for that long. */
    public void jump(Duration by) {
        assertThat(clock.jump(by)).as("the jobs that fell due have run").isTrue();
    }

    /** Lets a second pass at a time, until the assertion holds. */
    public void advanceUntil(Runnable assertion) {
        for (int seconds = 0; seconds < MOST_SECONDS_AWAITED; seconds++) {
            try {
                assertion.run();
                return;
            } catch (AssertionError _) {
                advance(Duration.ofSeconds(1));
            }
        }
        assertion.run();
    }

    /** Keeps the channels that exist now from fetching a bill for every day that a long jump passes. */
    public void fetchNoBills() {
        execute("UPDATE channel SET next_bill_date = '2999-01-01'");
    }

    public int execute(String sql, Object... arguments) {
        return first.areas().infra.database.with(handle -> handle.execute(sql, arguments));
    }

    @Override
    public void close() {
        try {
            Audited.Check.over(first);
        } finally {
            nodes.forEach(Stage.Node::close);
            control.close();
            sandbox.close();
            Stage.delete(folder);
        }
    }
}
