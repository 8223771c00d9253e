package dev.payonce.gateway.core.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.core.alert.Alerts;
import dev.payonce.gateway.core.metrics.Hop;
import dev.payonce.gateway.core.metrics.Metrics;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.DatabaseClock;
import dev.payonce.gateway.infra.job.Job;
import dev.payonce.gateway.infra.job.JobQueue;
import dev.payonce.gateway.infra.outbound.Outbound;
import dev.payonce.gateway.infra.outbound.Reply;
import dev.payonce.gateway.infra.outbound.SecretUrl;
import dev.payonce.gateway.infra.outbound.StandardWebhook;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.ProblemCode;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The outbox. An event is committed with a job for each endpoint, and is delivered at least once under one id. */
public final class Webhooks {
    public static final String JOB = "webhook";
    private static final Duration TIME_LIMIT = Duration.ofSeconds(10);

    /** The event is too old to be sent again. */
    static final ProblemCode EVENT_PRUNED = ProblemCode.conflict("event_pruned");

    private final SlowEndpoints slowEndpoints = new SlowEndpoints();
    private final Endpoints endpoints;
    private final EventLog events;
    private final Outbound outbound;
    private final Commits commits;
    private final JobQueue jobs;
    private final Metrics metrics;
    private final DatabaseClock clock;

    public Webhooks(
            Endpoints endpoints,
            EventLog events,
            Outbound outbound,
            Commits commits,
            JobQueue jobs,
            Metrics metrics,
            DatabaseClock clock) {
        this.endpoints = endpoints;
        this.events = events;
        this.outbound = outbound;
        this.commits = commits;
        this.jobs = jobs;
        this.metrics = metrics;
        this.clock = clock;
        jobs.handle(JOB, job -> deliver(job, events.get(job.merchant(), job.argument(0))));
    }

    /** Adds the event to the change that causes it. */
    public void emit(Change change, Event event) {
        EventLog.append(change, event);
        enqueue(change, event, endpoints.of(event.merchant()));
    }

    /** Sends a stored event again, under its own id and with three more days of retries: to one endpoint, or to all. */
    public Event replay(MerchantId merchant, String eventId, @Nullable String endpointId) {
        Event event = events.get(merchant, eventId);
        if (event.pruned()) {
            throw EVENT_PRUNED.refuse("The event is too old to be sent again. Fetch what it is about.");
        }
        var change = new Change();
        enqueue(
                change,
                event,
                endpointId == null ? endpoints.of(merchant) : List.of(endpoints.get(merchant, endpointId)));
        commits.commit(change);
        return event;
    }

    private void enqueue(Change change, Event event, List<Endpoint> to) {
        for (Endpoint endpoint : to) {
            Job job = Job.of(event.merchant(), endpoint.id(), JOB, event.id(), endpoint.id(), clock.millis());
            jobs.scheduleNow(change, job, () -> deliver(job, event));
        }
    }

    private void deliver(Job job, Event event) {
        var change = new Change();
        Optional<Duration> retry = Optional.empty();
        Optional<Endpoint> endpoint = endpoints.find(job.merchant(), job.argument(1));
        // Only a replay that crosses the pruning of its event can find it pruned.
        if (endpoint.isPresent() && !event.pruned()) {
            Optional<Delivery> tried = slowEndpoints.tryUnlessBusy(job.argument(1), () -> post(endpoint.get(), event));
            tried.ifPresent(delivery -> {
                EventLog.append(change, job.merchant(), delivery);
                metrics.hop(
                        job.merchant(),
                        Hop.WEBHOOK,
                        Duration.between(delivery.sentAt(), delivery.endedAt()),
                        TIME_LIMIT);
            });
            if (tried.filter(Delivery::delivered).isEmpty()) {
                Instant now = clock.instant();
                retry = Retries.after(Duration.between(Instant.ofEpochMilli(Long.parseLong(job.argument(2))), now));
                if (retry.isEmpty()) {
                    String subject = event.id() + "/" + job.argument(1);
                    String last = tried.map(Delivery::result).orElse("The endpoint is not answering");
                    Alerts.raise(change, new Alert(job.merchant(), Alert.Kind.WEBHOOK_ABANDONED, subject, last, now));
                }
            }
        }
        retry.ifPresentOrElse(delay -> jobs.schedule(change, job, delay), () -> jobs.finish(change, job));
        // Losing this commit costs only a repeat, so the endpoint's next delivery does not wait for it.
        commits.soon(change);
    }

    private Delivery post(Endpoint endpoint, Event event) {
        Instant now = clock.instant();
        Map<String, String> headers =
                StandardWebhook.headers(event.id(), event.payload(), endpoint.secretsAt(now), clock.realTime());
        try {
            int status = outbound.post(endpoint.url(), headers, event.payload().getBytes(UTF_8), TIME_LIMIT);
            return new Delivery(event.id(), endpoint.id(), now, clock.instant(), status / 100 == 2, "HTTP " + status);
        } catch (IOException e) {
            return new Delivery(
                    event.id(),
                    endpoint.id(),
                    now,
                    clock.instant(),
                    false,
                    Reply.printable(new SecretUrl(endpoint.url()).hiddenIn(String.valueOf(e.getMessage()))));
        }
    }
}
