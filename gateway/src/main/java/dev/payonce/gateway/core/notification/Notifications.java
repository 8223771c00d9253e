package dev.payonce.gateway.core.notification;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.core.alert.AlertView;
import dev.payonce.gateway.core.notification.Bot.Failure;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.DatabaseClock;
import dev.payonce.gateway.infra.job.Job;
import dev.payonce.gateway.infra.job.JobQueue;
import dev.payonce.gateway.infra.outbound.Outbound;
import dev.payonce.gateway.infra.outbound.Reply;
import dev.payonce.gateway.infra.outbound.SecretUrl;
import dev.payonce.gateway.infra.outbound.StandardWebhook;
import dev.payonce.gateway.infra.value.MerchantId;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends each destination what it has yet to be told, in order. A destination has one job, so one node at a time sends
 * to it, and a notification is repeated only if its answer was lost. A bot gets all that is waiting as one message.
 */
public final class Notifications {
    private static final Logger LOG = LoggerFactory.getLogger(Notifications.class);
    private static final String JOB = "notices";
    private static final Duration IDLE = Duration.ofSeconds(1);
    private static final Duration TIME_LIMIT = Duration.ofSeconds(5);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);
    private static final Duration GIVE_UP = Duration.ofDays(3);
    private static final int MAX_SUMMARISED = 5000;
    private static final int FAILURES_BEFORE_BRIEF = 3;

    private record Target(long id, Destination destination, long failures, boolean due) {}

    private final Destinations destinations;
    private final Database database;
    private final Outbound outbound;
    private final DatabaseClock clock;

    private Notifications(Destinations destinations, Database database, Outbound outbound, DatabaseClock clock) {
        this.destinations = destinations;
        this.database = database;
        this.outbound = outbound;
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
        Optional<Failure> failure;
        try {
            failure = bot ? tellBot(target, waiting) : post(target.destination(), waiting.getFirst());
        } catch (IOException e) {
            failure = Optional.of(new Failure(String.valueOf(e.getMessage()), Duration.ZERO));
        }
        failure.ifPresentOrElse(why -> failed(target, why), () -> sent(target, waiting));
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

    private Optional<Failure> tellBot(Target target, List<Notification> notifications) throws IOException {
        String text = ChatMessage.of(notifications, target.failures() < FAILURES_BEFORE_BRIEF);
        Bot.Request request = Bot.request(target.destination(), text, clock.realTime());
        Map<String, String> headers = Map.of("content-type", "application/json; charset=utf-8");
        Reply reply =
                outbound.call("POST", request.url(), headers, request.body().getBytes(UTF_8), TIME_LIMIT);
        return Bot.failure(target.destination().format(), reply);
    }

    private Optional<Failure> post(Destination to, Notification notification) throws IOException {
        String payload = notification.payload();
        Map<String, String> headers = StandardWebhook.headers(
                notification.messageId(), payload, List.of(requireNonNull(to.secret())), clock.realTime());
        int status = outbound.post(to.url(), headers, payload.getBytes(UTF_8), TIME_LIMIT);
        return status / 100 == 2 ? Optional.empty() : Optional.of(new Failure("HTTP " + status, Duration.ZERO));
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
        String cause = Reply.printable(new SecretUrl(target.destination().url()).hiddenIn(failure.cause()));
        Duration doubled = Duration.ofSeconds(1L << Math.min(target.failures(), 16));
        Duration pause = Collections.max(List.of(failure.pause(), Collections.min(List.of(doubled, LONGEST_PAUSE))));
        LOG.warn("Alerts are not reaching {}: {}", target.destination(), cause);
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
