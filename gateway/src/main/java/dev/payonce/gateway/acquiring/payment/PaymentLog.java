package dev.payonce.gateway.acquiring.payment;

import static dev.payonce.gateway.core.metrics.Hop.CROSS_BORDER_REQUEST;
import static dev.payonce.gateway.core.metrics.Hop.RECORD;
import static dev.payonce.gateway.core.metrics.Hop.REQUEST;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.degradation.TimeBudget;
import dev.payonce.gateway.core.instruction.EvidenceLog;
import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.metrics.Count;
import dev.payonce.gateway.core.metrics.Metrics;
import dev.payonce.gateway.core.webhook.Delivery;
import dev.payonce.gateway.core.webhook.Event;
import dev.payonce.gateway.core.webhook.EventLog;
import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.schema.SchemaName;
import dev.payonce.gateway.infra.schema.Values;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A payment's evidence, and a timeline of every hop that the gateway can see. */
public final class PaymentLog {
    private static final int MAX_EVENTS = 200;

    /** Whose doing a hop is. */
    public enum Party {
        CALLER,
        GATEWAY,
        PROVIDER,
        WEBHOOK
    }

    /**
     * One step in a payment's timeline.
     *
     * @param name What happened.
     * @param lane Who took the step.
     * @param at When the step ended.
     * @param offsetMs When it ended, in milliseconds after the first request arrived.
     * @param tookMs How many milliseconds it took, if it was a call.
     * @param detail Its result in a few words, or null.
     */
    public record Hop(
            @Values({
                "request_received",
                "request_verified",
                "channel_chosen",
                "recorded",
                "provider_answered",
                "caller_answered",
                "query_answered",
                "close_requested",
                "close_answered",
                "reversal_answered",
                "callback_received",
                "bill_read",
                "ended_by_hand",
                "webhook_delivered",
                "webhook_failed",
                "rate_locked",
                "payer_checked",
                "review_decided"
            })
            String name,

            Party lane,
            Instant at,
            long offsetMs,
            long tookMs,
            @Nullable String detail) {}

    /** Something that a {@link PaymentExtension} did. */
    public record Step(String name, Instant from, Instant to, String detail) {}

    /**
     * What happened to a payment, and when.
     *
     * @param orderNo The payment that this log is about.
     * @param budgetMs How many milliseconds the gateway had in which to answer the request.
     * @param timeline Every step that the gateway can see, oldest first.
     * @param evidence The latest thousand messages about its attempts and refunds, oldest first.
     */
    @SchemaName("PaymentLog")
    public record View(String orderNo, long budgetMs, List<Hop> timeline, List<EvidenceLog.Item> evidence) {}

    private record Request(long budgetMs, List<Hop> hops) {}

    private record Trace(Payment payment, TimeBudget budget, Instant answeredAt) {}

    private static final Bulk<Trace> INSERT = Bulk.of(Trace.class)
            .bigint("merchant_id", trace -> trace.payment().id().merchant())
            .text("order_no", trace -> trace.payment().id().orderNo())
            .time("received_at", trace -> trace.budget().receivedAt)
            .time("verified_at", trace -> trace.budget().verifiedAt)
            .time("routed_at", trace -> trace.budget().routedAt)
            .time("recorded_at", trace -> trace.budget().recordedAt)
            .time("answered_at", Trace::answeredAt)
            .text("status", trace -> trace.payment().status())
            .bigint("budget_ms", trace -> trace.budget().limit().toMillis())
            .insertInto("request_trace");

    private final Database database;
    private final Commits commits;
    private final EvidenceLog evidence;
    private final EventLog events;
    private final Metrics metrics;
    private final PaymentExtension extensions;
    private final InstantSource clock;

    public PaymentLog(
            Database database,
            Commits commits,
            EventLog events,
            Metrics metrics,
            PaymentExtension extensions,
            InstantSource clock) {
        this.extensions = extensions;
        this.database = database;
        this.commits = commits;
        this.evidence = new EvidenceLog(database);
        this.events = events;
        this.metrics = metrics;
        this.clock = clock;
    }

    /** Notes the hops of a request that is about to be answered. A repeat is only counted. Nobody waits for this. */
    public void answered(Created<Payment> answer, TimeBudget budget) {
        MerchantId merchant = answer.resource().id().merchant();
        if (answer.replayed()) {
            metrics.count(merchant, Count.REPLAYED);
            return;
        }
        Instant now = clock.instant();
        Duration toRecord = Duration.between(budget.receivedAt, requireNonNullElse(budget.recordedAt, now));
        metrics.hop(merchant, RECORD, toRecord, Database.STATEMENT_LIMIT);
        metrics.hop(
                merchant,
                budget.limit().equals(TimeBudget.REQUEST) ? REQUEST : CROSS_BORDER_REQUEST,
                Duration.between(budget.receivedAt, now),
                budget.limit());
        // The wallet answers within the one commit, whose evidence has the time. A trace would be a second.
        List<Instruction> attempts = answer.resource().attempts();
        if (attempts.isEmpty() || !attempts.getLast().route().provider().isInHouse()) {
            commits.soon(new Change().add(INSERT, new Trace(answer.resource(), budget, now)));
        }
    }

    public View of(Payment payment) {
        MerchantId merchant = payment.id().merchant();
        String orderNo = payment.id().orderNo().value();
        List<EvidenceLog.Item> items = evidence.about(merchant, orderNo);
        List<Request> requests = requests(payment.id());
        var hops = new ArrayList<Hop>();
        requests.forEach(request -> hops.addAll(request.hops()));

        // The extensions' steps follow the first request's arrival and verification.
        hops.addAll(
                Math.min(2, hops.size()),
                extensions.steps(payment).stream()
                        .map(step -> call(step.name(), Party.GATEWAY, step.from(), step.to(), step.detail()))
                        .toList());
        items.forEach(item -> hops.add(hop(item)));
        List<Event> told = events.list(merchant, orderNo, null, MAX_EVENTS).data();
        Map<String, String> types = told.stream().collect(Collectors.toMap(Event::id, Event::type));
        for (Delivery delivery : events.deliveries(merchant, told)) {
            String name = delivery.delivered() ? "webhook_delivered" : "webhook_failed";
            String detail = types.get(delivery.eventId()) + ": " + delivery.result();
            hops.add(call(name, Party.WEBHOOK, delivery.sentAt(), delivery.endedAt(), detail));
        }
        // Hops within one millisecond stay in the order of their causes.
        hops.sort(Comparator.comparing(Hop::at).thenComparing(hop -> hop.name().equals("caller_answered")));
        Instant start = hops.isEmpty()
                ? payment.times().acceptedAt()
                : Collections.min(List.of(hops.getFirst().at(), payment.times().acceptedAt()));
        List<Hop> timeline = hops.stream()
                .map(h -> new Hop(h.name(), h.lane(), h.at(), millis(start, h.at()), h.tookMs(), h.detail()))
                .toList();
        Duration usual = payment.sale().isConverted() ? TimeBudget.CROSS_BORDER : TimeBudget.REQUEST;
        long budgetMs = requests.stream().mapToLong(Request::budgetMs).max().orElse(usual.toMillis());
        return new View(orderNo, budgetMs, timeline, items);
    }

    private List<Request> requests(PaymentId id) {
        return database.with(handle -> handle.select(
                        "SELECT * FROM request_trace WHERE merchant_id = ? AND order_no = ?",
                        id.merchant().value(),
                        id.orderNo().value())
                .map(Row.mapper(row -> new Request(row.number("budget_ms"), hops(row))))
                .list());
    }

    private static List<Hop> hops(Row trace) throws SQLException {
        var hops = new ArrayList<Hop>();
        Instant received = trace.time("received_at");
        Instant verified = trace.time("verified_at");
        Instant routed = trace.timeOrNull("routed_at");
        hops.add(call("request_received", Party.CALLER, received, received, null));
        hops.add(call("request_verified", Party.GATEWAY, received, verified, null));
        if (routed != null) {
            hops.add(call("channel_chosen", Party.GATEWAY, verified, routed, null));
        }
        hops.add(
                call("recorded", Party.GATEWAY, requireNonNullElse(routed, verified), trace.time("recorded_at"), null));
        hops.add(call("caller_answered", Party.CALLER, received, trace.time("answered_at"), trace.text("status")));
        return hops;
    }

    private static Hop hop(EvidenceLog.Item item) {
        String name = switch (item.source()) {
            case ANSWER -> "provider_answered";
            case QUERY -> "query_answered";
            case CLOSE -> "close_answered";
            case REVERSAL -> "reversal_answered";
            case CALLBACK -> "callback_received";
            case BILL -> "bill_read";
            case OPERATOR -> "ended_by_hand";
            case MERCHANT, PAYER -> "close_requested";
        };
        Party party = name.equals("close_requested") ? Party.CALLER : Party.PROVIDER;
        return call(
                name, party, item.askedAt(), item.heardAt(), requireNonNullElse(item.discrepancy(), item.outcome()));
    }

    private static Hop call(String name, Party party, Instant from, Instant to, @Nullable String detail) {
        return new Hop(name, party, to, 0, millis(from, to), detail);
    }

    private static long millis(Instant from, Instant to) {
        return Duration.between(from, to).toMillis();
    }
}
