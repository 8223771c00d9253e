package dev.payonce.gateway.core.notification;

import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.core.alert.AlertView;
import dev.payonce.gateway.core.alert.Alerts;
import dev.payonce.gateway.infra.Infra;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Threads;
import dev.payonce.gateway.infra.limit.Deadline;
import dev.payonce.gateway.infra.outbound.Outbound;
import dev.payonce.gateway.infra.value.MerchantId;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells the destinations that the database is unusable. Every other alert goes by way of the database, so each node
 * keeps the destinations in memory and sends this one itself. The alert is stored once it is over.
 */
public final class OutageAlerts implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(OutageAlerts.class);
    private static final Duration CHECK_EVERY = Duration.ofSeconds(2);

    /** One failed check may be a restart or a failover, which needs nobody. */
    private static final int FAILED_CHECKS = 3;

    private static final Duration RETRY = Duration.ofSeconds(10);
    private static final Duration GIVE_UP = Duration.ofHours(1);

    private record Unsent(Destination to, Notification notification) {}

    private final Thread watcher = Thread.ofVirtual().name("outage-alerts").unstarted(this::watch);
    private final Infra infra;
    private final Destinations destinations;
    private final Alerts alerts;
    private final Sender sender;
    private volatile boolean closed;

    // The watcher's own.
    private final List<Unsent> unsent = new ArrayList<>();
    private final Deque<AlertView> unstored = new ArrayDeque<>();
    private List<Destination> known = List.of();
    private @Nullable AlertView raised;
    private int failedChecks;
    private Instant nextTry = Instant.EPOCH;

    public OutageAlerts(Infra infra, Destinations destinations, Alerts alerts, Outbound outbound) {
        this.infra = infra;
        this.destinations = destinations;
        this.alerts = alerts;
        sender = new Sender(outbound, infra.clock);
    }

    public void start() {
        watcher.start();
    }

    private void watch() {
        while (!closed) {
            new Deadline(Database.STATEMENT_LIMIT, null).run(this::check);
            if (!infra.clock.instant().isBefore(nextTry)) {
                sendUnsent();
            }
            LockSupport.parkNanos(CHECK_EVERY.toNanos());
        }
    }

    private void check() {
        Optional<String> fault = infra.readiness.fault().or(this::workersAway);
        Instant now = infra.clock.instant();
        failedChecks = fault.isPresent() ? failedChecks + 1 : 0;
        if (raised == null && failedChecks >= FAILED_CHECKS) {
            raised = Alerts.unstored(new Alert(
                    MerchantId.INSTALLATION, Alert.Kind.DATABASE_UNUSABLE, "database", fault.orElseThrow(), now));
            tell(new Notification(0, Notification.Cause.RAISED, now, raised));
        } else if (raised != null && fault.isEmpty()) {
            unstored.add(raised.clearedAt(now));
            tell(new Notification(0, Notification.Cause.RESOLVED, now, unstored.getLast()));
            raised = null;
        }
        if (fault.isEmpty()) {
            catchUp();
        }
    }

    private Optional<String> workersAway() {
        List<String> away = infra.database.citusWorkers().away();
        return away.isEmpty()
                ? Optional.empty()
                : Optional.of("These workers do not answer: " + String.join(", ", away));
    }

    private void catchUp() {
        try {
            known = destinations.taking(Alert.Kind.DATABASE_UNUSABLE);
            for (; !unstored.isEmpty(); unstored.removeFirst()) {
                alerts.keep(unstored.getFirst());
            }
        } catch (RuntimeException e) {
            LOG.warn("Cannot prepare for an outage's alerts: {}", e.getMessage());
        }
    }

    private void tell(Notification notification) {
        known.forEach(to -> unsent.add(new Unsent(to, notification)));
        nextTry = notification.at();
    }

    /** A destination that fails is sent nothing later until its next try, so that it hears things in order. */
    private void sendUnsent() {
        Instant now = infra.clock.instant();
        var failing = new HashSet<Destination>();
        unsent.removeIf(each -> {
            boolean sent = !closed
                    && !failing.contains(each.to())
                    && sender.send(each.to(), List.of(each.notification()), true)
                            .isEmpty();
            if (!sent) {
                failing.add(each.to());
            }
            return sent || each.notification().at().plus(GIVE_UP).isBefore(now);
        });
        nextTry = now.plus(RETRY);
    }

    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(watcher);
        if (watcher.isAlive()) {
            Threads.join(watcher);
        }
    }
}
