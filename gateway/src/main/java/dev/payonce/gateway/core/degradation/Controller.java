package dev.payonce.gateway.core.degradation;

import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.core.alert.AlertView;
import dev.payonce.gateway.core.alert.Alerts;
import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.change.Changes;
import dev.payonce.gateway.core.change.SwitchView;
import dev.payonce.gateway.core.change.Switches;
import dev.payonce.gateway.core.degradation.ControlRules.Standing;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.DatabaseFailure;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.Threads;
import dev.payonce.gateway.infra.schema.SchemaName;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.infra.value.Tokens;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves the level by itself. Each second every node stores its reading and decides on all of them alike. A move names
 * the version of the level that it was decided on, so of two nodes one makes it, and a person's change is never overwritten.
 */
public final class Controller implements AutoCloseable {
    static final String ACTOR = "controller";

    private static final Logger LOG = LoggerFactory.getLogger(Controller.class);
    private static final Duration TICK = Duration.ofSeconds(1);

    /**
     * What the controller of the degradation level sees.
     *
     * @param level The degradation level, from 0 to 4.
     * @param controller Whether the controller is switched on.
     * @param heldBy The person whose level the controller leaves alone. Null if it is free to move the level.
     * @param nodes The latest reading of each running node.
     */
    @SchemaName("Retreat")
    record View(int level, boolean controller, @Nullable String heldBy, List<LoadReading> nodes) {}

    private final Thread thread = Thread.ofVirtual().name("controller").unstarted(this::run);
    private final DegradationSwitches settings;
    private final Database database;
    private final Alerts alerts;
    private final Supplier<LoadSample> pressure;
    private LoadReading own = LoadReading.first(Tokens.random(8));
    private long levelVersion;
    private long levelAgeSeconds;
    private volatile boolean closed;

    Controller(DegradationSwitches settings, Database database, Alerts alerts, Supplier<LoadSample> pressure) {
        this.settings = settings;
        this.database = database;
        this.alerts = alerts;
        this.pressure = pressure;
    }

    void start() {
        thread.start();
    }

    View view() {
        SwitchView level = settings.switches().view(DegradationSwitches.LEVEL, null);
        Standing standing = standing(level, 0);
        return new View(
                standing.level().number(),
                settings.switches().get(DegradationSwitches.CONTROLLER),
                standing.held() ? level.setBy() : null,
                database.with(Controller::liveNodes));
    }

    private void run() {
        boolean failing = false;
        while (!closed) {
            try {
                tick();
                failing = false;
            } catch (DatabaseFailure e) {
                if (!failing) {
                    LOG.warn("The level stays as it is: {}", e.getMessage());
                }
                failing = true;
            }
            LockSupport.parkNanos(TICK.toNanos());
        }
    }

    void tick() {
        Switches switches = settings.switches();
        SwitchView level = switches.view(DegradationSwitches.LEVEL, null);
        levelAgeSeconds = level.version() == levelVersion ? levelAgeSeconds + 1 : 1;
        levelVersion = level.version();
        Standing standing = standing(level, levelAgeSeconds);
        Thresholds limits = switches.get(DegradationSwitches.THRESHOLDS);
        own = own.next(pressure.get(), standing.level(), limits);
        List<LoadReading> nodes = database.ahead(handle -> {
            handle.execute("""
                    WITH gone AS (DELETE FROM node_reading WHERE at < now() - interval '1 hour' AND node <> ?)
                    INSERT INTO node_reading VALUES (?, now(), ?)
                    ON CONFLICT (node) DO UPDATE SET at = excluded.at, reading = excluded.reading""", own.node(), own.node(), Json.write(own));
            return liveNodes(handle);
        });
        if (switches.get(DegradationSwitches.CONTROLLER)) {
            ControlRules.decide(standing, nodes, limits).ifPresent(this::make);
        }
    }

    private void make(ControlRules.Move move) {
        try {
            Author author = Author.of(ACTOR, move.reason()).onAlert(openAlert()).expecting(levelVersion);
            settings.switches().set(author, DegradationSwitches.LEVEL, null, (long)
                    move.to().number());
            LOG.warn("Degradation is at level {}: {}", move.to().number(), move.reason());
        } catch (Refusal e) {
            LOG.debug("Another node or a person moved the level first: {}", e.getMessage());
        }
    }

    /** One alert lasts from level 1 until the level is back at 0. */
    public List<Alert> alerts(Instant now) {
        SwitchView level = settings.switches().view(DegradationSwitches.LEVEL, null);
        if (settings.level() == Level.NORMAL) {
            return List.of();
        }
        String detail = "At level %s, set by %s: %s".formatted(level.value(), level.setBy(), level.reason());
        return List.of(
                new Alert(MerchantId.INSTALLATION, Alert.Kind.RETREAT, DegradationSwitches.LEVEL.name(), detail, now));
    }

    private @Nullable String openAlert() {
        var filter = new Alerts.Filter(Alerts.StatusFilter.UNRESOLVED, Alert.Kind.RETREAT, MerchantId.INSTALLATION);
        return alerts.list(filter, null, 1).data().stream()
                .findFirst()
                .map(AlertView::id)
                .orElse(null);
    }

    private static Standing standing(SwitchView level, long ageSeconds) {
        boolean byPerson =
                level.setBy() != null && !Set.of(ACTOR, Changes.EXPIRY).contains(level.setBy());
        return new Standing(Level.of((Long) level.value()), byPerson, ageSeconds);
    }

    private static List<LoadReading> liveNodes(Handle handle) {
        return handle.select("SELECT reading FROM node_reading WHERE at > now() - interval '5 seconds' ORDER BY node")
                .map(Row.mapper(row -> Json.MAPPER.readValue(row.text("reading"), LoadReading.class)))
                .list();
    }

    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(thread);
        if (thread.isAlive()) {
            Threads.join(thread);
        }
    }
}
