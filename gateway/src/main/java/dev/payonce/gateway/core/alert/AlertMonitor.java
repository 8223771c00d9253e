package dev.payonce.gateway.core.alert;

import dev.payonce.gateway.core.change.Switches;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.DatabaseFailure;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.database.Threads;
import dev.payonce.gateway.infra.job.Job;
import dev.payonce.gateway.infra.job.JobQueue;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Names;
import java.io.File;
import java.nio.file.Path;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Raises the alerts that no single change causes, and resolves those whose cause is gone. One node at a time looks at
 * the stored data. Every node looks at what only it can see, and such an alert clears when none has seen it for a while.
 */
public final class AlertMonitor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(AlertMonitor.class);
    private static final String KIND = "lookout";
    private static final Job JOB = Job.of(MerchantId.INSTALLATION, KIND, KIND, "all");
    private static final Duration PAUSE = Duration.ofSeconds(15);
    private static final Duration LONGEST_CHECK = Duration.ofMinutes(1);
    private static final Duration NODE_PAUSE = Duration.ofSeconds(5);
    private static final Duration UNSEEN = Duration.ofSeconds(30);
    private static final int MAX_PER_CHECK = 2000;

    private final List<Function<Instant, List<Alert>>> nodeWatches = new CopyOnWriteArrayList<>();
    private final Thread watcher = Thread.ofVirtual().name(KIND).unstarted(this::watch);
    private final Alerts alerts;
    private final Database database;
    private final Switches switches;
    private final JobQueue jobs;
    private final InstantSource clock;
    private volatile boolean closed;

    public AlertMonitor(Alerts alerts, Database database, Switches switches, JobQueue jobs, InstantSource clock) {
        this.alerts = alerts;
        this.database = database;
        this.switches = switches;
        this.jobs = jobs;
        this.clock = clock;
        AlertConditions.CONDITIONS.stream()
                .map(AlertConditions.Condition::limit)
                .distinct()
                .forEach(switches::define);
        jobs.handle(KIND, _ -> {
            jobs.postpone(JOB, LONGEST_CHECK);
            lookAtData(clock.instant());
            jobs.postpone(JOB, PAUSE);
        });
    }

    /** {@code causes} gives, from memory, what is wrong on this node at that time. */
    public void watchNode(Function<Instant, List<Alert>> causes) {
        nodeWatches.add(causes);
    }

    /** For a certificate that is this node's own. */
    public void watchCertificate(String name, X509Certificate certificate) {
        Instant end = certificate.getNotAfter().toInstant();
        String subject = name + "/" + certificate.getSerialNumber().toString(16);
        watchNode(now -> end.isBefore(now.plus(Duration.ofDays(switches.get(AlertConditions.CERTIFICATE_DAYS))))
                ? List.of(new Alert(
                        MerchantId.INSTALLATION,
                        Alert.Kind.CERTIFICATE_EXPIRING,
                        subject,
                        "It is valid until " + end + ".",
                        now))
                : List.of());
    }

    /** For a folder on this machine. {@code name} says what it holds. */
    public void watchDisk(String name, Path folder) {
        File disk = folder.toFile();
        watchNode(now -> DiskSpace.alert(name, disk.getUsableSpace(), disk.getTotalSpace(), now).stream()
                .toList());
    }

    public void start() {
        jobs.postpone(JOB, PAUSE);
        watcher.start();
    }

    void lookAtNode(Instant now) {
        nodeWatches.stream()
                .flatMap(watch -> watch.apply(now).stream())
                .limit(MAX_PER_CHECK)
                .forEach(alert -> alerts.seen(alert, now.plus(UNSEEN)));
    }

    void lookAtData(Instant now) {
        database.glance(handle -> AlertConditions.CONDITIONS.stream()
                        .flatMap(condition -> present(handle, condition, now).stream())
                        .toList())
                .forEach(alert -> alerts.seen(alert, now));
        database.glance(handle -> over(handle, now)).forEach(alert -> alerts.clear(alert, now));
    }

    private List<Alert> present(Handle handle, AlertConditions.Condition condition, Instant now) {
        return handle.createQuery("SELECT * FROM (%s) c (merchant_id, subject, detail) ORDER BY 1, 2 LIMIT %d"
                        .formatted(condition.sql().replace(":now", "CAST(:now AS timestamptz)"), MAX_PER_CHECK))
                .bind("now", now)
                .bind("limit", switches.get(condition.limit()))
                .map(Row.mapper(row ->
                        new Alert(row.merchant(), condition.kind(), row.text("subject"), row.text("detail"), now)))
                .list();
    }

    private List<AlertView> over(Handle handle, Instant now) {
        String cases = AlertConditions.GONE.entrySet().stream()
                .map(each -> "WHEN '" + Names.of(each.getKey()) + "' THEN " + each.getValue())
                .collect(Collectors.joining("\n"));
        return handle.createQuery(
                        "SELECT * FROM alert a WHERE resolved_at IS NULL AND CASE a.kind %s ELSE clears_at < :now END LIMIT :most"
                                .formatted(cases))
                .bind("with_fund_statement", Provider.names(Provider::hasFundStatement))
                .bind("now", now)
                .bind("most", MAX_PER_CHECK)
                .map(Row.mapper(AlertView::read))
                .list();
    }

    private void watch() {
        while (!closed) {
            try {
                lookAtNode(clock.instant());
            } catch (DatabaseFailure e) {
                LOG.warn("Cannot raise this node's alerts: {}", e.getMessage());
            }
            LockSupport.parkNanos(NODE_PAUSE.toNanos());
        }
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
