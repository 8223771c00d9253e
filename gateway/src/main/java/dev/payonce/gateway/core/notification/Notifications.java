package dev.payonce.gateway.core.notification;

import dev.payonce.gateway.core.alert.AlertView;
import dev.payonce.gateway.core.notification.Bot.Failure;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.DatabaseClock;
import dev.payonce.gateway.infra.job.Job;
import dev.payonce.gateway.infra.job.JobQueue;
import dev.payonce.gateway.infra.outbound.Outbound;
import dev.payonce.gateway.infra.value.MerchantId;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Sends each destination what it has yet to be told, in order. A destination has one job, so one node at a time sends
 * to it, and a notification is repeated only if its answer was lost. A bot gets all that is waiting as one message.
 */
public final class Notifications {
    private static final String JOB = "notices";
    private static final Duration IDLE = Duration.ofSeconds(1);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);
    private static final Duration GIVE_UP = Duration.ofDays(3);
    private static final int MAX_SUMMARISED = 5000;
    private static final int FAILURES_BEFORE_BRIEF = 3;

    private record Target(long id, Destination destination, long failures, boolean due) {}

    private final Destinations destinations;
    private final Database database;
    private final Sender sender;
    private final DatabaseClock clock;

    private Notifications(Destinations destinations, Database database, Outbound outbound, DatabaseClock clock) {
        this.destinations = destinations;
        this.database = database;
        sender = new Sender(outbound, clock);
        this.clock = clock;
    }

    /** Makes this node one of those that send. */
    public static void sendFrom(
            JobQueue jobs,
            Commits commits,
            Destinations destinations,
            Database database,
            Outbound outbound,
            DatabaseClock clock) {
        var notifications = new Notifications(destinations, database, outbound, clock);
        jobs.handle(JOB, job -> {
            var change = new Change();
            notifications
                    .send(Long.parseLong(job.argument(0)))
                    .ifPresentOrElse(pause -> jobs.schedule(change, job, pause), () -> jobs.finish(change, job));
            commits.commit(change);
        });
    }

    static Job job(long destination) {
        return Job.of(MerchantId.INSTALLATION, JOB, JOB, destination);
    }

    /** Sends one message if one is due, and says when to poll again. Empty once the destination is gone. */
    private Optional<Duration> send(long id) {
        Optional<Target> found = database.select(
                        "SELECT *, next_try_at <= business_now() AS due FROM alert_destination WHERE id = ?", id)
                .find(row -> new Target(id, destinations.read(row), row.number("failures"), row.flag("due")));
        if (found.isEmpty()) {
            database.execute("DELETE FROM alert_notice WHERE destination_id = ?", id);
        }
        return found.map(target -> target.due() ? send(target) : IDLE);
    }

    private Duration send(Target target) {
        boolean bot = target.destination().format() != Destination.Format.STANDARD;
        List<Notification> waiting = waiting(target.id(), bot ? MAX_SUMMARISED : 1);
        if (waiting.isEmpty()) {
            return IDLE;
        }
        sender.send(target.destination(), waiting, target.failures() < FAILURES_BEFORE_BRIEF)
                .ifPresentOrElse(why -> failed(target, why), () -> sent(target, waiting));
        // The job's own pause holds a bot's rate, whatever resets the destination's next try.
        return bot ? Bot.PAUSE : Duration.ofMillis(1);
    }

    private List<Notification> waiting(long destination, int limit) {
        return database.select("""
                        WITH n AS (SELECT * FROM alert_notice WHERE destination_id = ? ORDER BY id LIMIT ?)
                        SELECT n.id AS notification, n.event, n.at, a.* FROM n LEFT JOIN (
                            SELECT n.id AS notification, a.* FROM n JOIN alert a ON a.merchant_id = n.merchant_id AND a.id = n.alert_id
                        ) a ON a.notification = n.id ORDER BY n.id""", destination, limit)
                .list(row -> new Notification(
                        row.number("notification"),
                        row.constant("event", Notification.Cause.class),
                        row.time("at"),
                        row.textOrNull("id") == null ? null : AlertView.read(row)));
    }

    private void sent(Target target, List<Notification> notifications) {
        database.with(handle -> handle.createUpdate("""
                        WITH done AS (DELETE FROM alert_notice WHERE destination_id = :id AND id = ANY (:notifications))
                        UPDATE alert_destination SET failures = 0, last_error = NULL, last_sent_at = business_now() WHERE id = :id""")
                .bind("id", target.id())
                .bindArray(
                        "notifications",
                        Long.class,
                        notifications.stream().map(Notification::id).toList())
                .execute());
    }

    private void failed(Target target, Failure failure) {
        String cause = failure.cause();
        Duration doubled = Duration.ofSeconds(1L << Math.min(target.failures(), 16));
        Duration pause = Collections.max(List.of(failure.pause(), Collections.min(List.of(doubled, LONGEST_PAUSE))));
        database.with(handle -> handle.createUpdate("""
                        WITH old AS (DELETE FROM alert_notice WHERE destination_id = :id AND at < :oldest)
                        UPDATE alert_destination SET failures = failures + 1, last_error = :cause,
                            next_try_at = business_now() + make_interval(secs => :pause) WHERE id = :id""")
                .bind("id", target.id())
                .bind("oldest", clock.instant().minus(GIVE_UP))
                .bind("cause", cause)
                .bind("pause", pause.toSeconds())
                .execute());
    }
}
