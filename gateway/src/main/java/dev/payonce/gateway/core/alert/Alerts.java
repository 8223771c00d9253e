package dev.payonce.gateway.core.alert;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.api.Query;
import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Conditions;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.LogContext;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.infra.value.Tokens;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.TreeMap;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stores alerts with the change that caused them, and follows each until it is resolved. */
public record Alerts(Database database, InstantSource clock) {
    private static final Logger LOG = LoggerFactory.getLogger(Alerts.class);

    // Only the commit that really adds or resolves an alert tells of it, however many nodes try.
    private static final String TELL = """
            INSERT INTO alert_notice (destination_id, event, merchant_id, alert_id, at)
            SELECT d.id, CASE WHEN a.resolved_at IS NULL THEN 'raised' ELSE 'resolved' END, a.merchant_id, a.id, business_now()
            FROM news a JOIN alert_destination d ON d.takes IS NULL OR a.kind = ANY (d.takes)""";

    // A genuine message that disagrees with our record joins the queue of discrepancies in the same commit.
    private static final Bulk<Alert> INSERT = Bulk.of(Alert.class)
            .bigint("merchant_id", Alert::merchant)
            .text("id", Alerts::newId)
            .text("kind", Alert::kind)
            .text("subject", Alert::subject)
            .text("detail", Alert::detail)
            .time("raised_at", Alert::raisedAt)
            .sql("""
                    WITH news AS (
                        INSERT INTO alert (merchant_id, id, kind, subject, detail, raised_at) SELECT * FROM :rows
                        ON CONFLICT DO NOTHING RETURNING *),
                    queued AS (
                        INSERT INTO discrepancy (merchant_id, kind, provider, payee, number, reference, our_state, our_amount,
                            currency, detail, opened_at)
                        SELECT a.merchant_id, 'message', i.provider, i.payee, split_part(a.subject, '/', -1), i.reference, i.state,
                            i.amount, coalesce(i.currency, 'CNY'), a.detail, a.raised_at
                        FROM news a LEFT JOIN (
                            SELECT news.id, i.* FROM news
                            JOIN instruction i ON i.merchant_id = news.merchant_id AND i.no = split_part(news.subject, '/', -1)
                            WHERE news.kind = 'discrepancy') i ON i.merchant_id = a.merchant_id AND i.id = a.id
                        WHERE a.kind = 'discrepancy')
                    """ + TELL);

    /** The alert is already resolved. */
    static final ProblemCode ALERT_RESOLVED = ProblemCode.conflict("alert_resolved");

    /** A status to list, or both of those that still need attention. */
    public enum StatusFilter {
        OPEN,
        ACKNOWLEDGED,
        RESOLVED,
        UNRESOLVED
    }

    /**
     * Which alerts are listed.
     *
     * @param status Only those with this status. `unresolved` is both `open` and `acknowledged`.
     * @param kind Only those of this kind.
     * @param merchant Only this merchant's. 0 is the installation's own.
     */
    @Query
    public record Filter(
            @Nullable StatusFilter status,
            Alert.@Nullable Kind kind,
            @Nullable MerchantId merchant) {}

    public static void raise(Change change, Alert alert) {
        change.add(INSERT, alert).afterCommit(LogContext.carried(() -> log(alert)));
    }

    /** Raises the alert, or brings the unresolved one up to date. Unless it is seen again, it clears at that time. */
    void seen(Alert alert, Instant clearsAt) {
        String id = newId(alert);
        String stored = database.select(
                        """
                        WITH seen AS (
                            INSERT INTO alert (merchant_id, id, kind, subject, detail, raised_at, clears_at)
                            VALUES (?, ?, ?, ?, ?, ?, ?)
                            ON CONFLICT (merchant_id, kind, subject) WHERE resolved_at IS NULL
                            DO UPDATE SET detail = excluded.detail, clears_at = greatest(alert.clears_at, excluded.clears_at)
                            RETURNING *),
                        news AS (SELECT * FROM seen WHERE id = ?),
                        told AS (%s)
                        SELECT id FROM seen""".formatted(TELL),
                        alert.merchant(),
                        id,
                        alert.kind(),
                        alert.subject(),
                        alert.detail(),
                        alert.raisedAt(),
                        clearsAt,
                        id)
                .value(String.class);
        if (stored.equals(id)) {
            log(alert);
        }
    }

    /** Resolves an alert whose cause is gone, unless it has been seen since that was found. */
    void clear(AlertView alert, Instant now) {
        database.execute("""
                WITH news AS (
                    UPDATE alert SET resolved_at = ?
                    WHERE merchant_id = ? AND id = ? AND resolved_at IS NULL AND (clears_at < ?) IS NOT FALSE RETURNING *)
                """ + TELL, now, alert.merchant(), alert.id(), now);
    }

    /** Keeps an alert that is over, and that its destinations were told of while nothing could be stored. */
    public void keep(AlertView over) {
        database.execute(
                """
                INSERT INTO alert (merchant_id, id, kind, subject, detail, raised_at, resolved_at)
                VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING""",
                over.merchant(),
                over.id(),
                over.kind(),
                over.subject(),
                over.detail(),
                over.raisedAt(),
                over.resolvedAt());
    }

    /** An alert that is logged and has its id, but is not stored. */
    public static AlertView unstored(Alert alert) {
        log(alert);
        return new AlertView(
                newId(alert),
                alert.merchant().value(),
                alert.kind(),
                alert.subject(),
                alert.detail(),
                AlertView.Status.OPEN,
                alert.raisedAt(),
                null,
                null,
                null,
                null,
                null);
    }

    private static String newId(Alert alert) {
        return "alr_" + Tokens.ordered(alert.raisedAt());
    }

    private static void log(Alert alert) {
        LOG.warn(
                "Alert {} for merchant {} on {}: {}",
                Names.of(alert.kind()),
                alert.merchant(),
                alert.subject(),
                Json.write(alert.detail()));
    }

    /** The first person to acknowledge an alert stays on it. */
    public AlertView acknowledge(String id, String by, @Nullable String note) {
        AlertView alert = mark(id, "acknowledged", by, note);
        if (alert.acknowledgedAt() == null) {
            throw ALERT_RESOLVED.refuse("That alert is already resolved.");
        }
        return alert;
    }

    /** A cause that is still there raises a new alert. */
    public AlertView resolve(String id, String by, @Nullable String note) {
        return mark(id, "resolved", by, note);
    }

    private AlertView mark(String id, String how, String by, @Nullable String note) {
        long merchant = get(id).merchant();
        database.with(handle -> handle.createUpdate("""
                        WITH marked AS (
                            UPDATE alert SET %1$s_at = :now, %1$s_by = :by, note = coalesce(:note, note)
                            WHERE merchant_id = :merchant AND id = :id AND %1$s_at IS NULL AND resolved_at IS NULL RETURNING *),
                        news AS (SELECT * FROM marked WHERE resolved_at IS NOT NULL)
                        """.formatted(how) + TELL)
                .bind("now", clock.instant())
                .bind("by", by)
                .bind("note", note)
                .bind("merchant", merchant)
                .bind("id", id)
                .execute());
        return get(id);
    }

    public AlertView get(String id) {
        return database.select("SELECT * FROM alert WHERE id = ?", id)
                .find(AlertView::read)
                .orElseThrow(() -> Refusal.notFound("such alert"));
    }

    /** Newest first. */
    public Page<AlertView> list(Filter filter, @Nullable String cursor, int limit) {
        return database.with(handle -> list(handle, filter, cursor, limit));
    }

    public static Page<AlertView> list(Handle handle, Filter filter, @Nullable String cursor, int limit) {
        StatusFilter status = filter.status();

        boolean unresolved = status != null && status != StatusFilter.RESOLVED;
        return new Conditions()
                .and(unresolved ? "resolved_at IS NULL AND id < ?" : "id < ?", requireNonNullElse(cursor, "~"))
                .and("status = ?", status == StatusFilter.UNRESOLVED ? null : status)
                .and("kind = ?", filter.kind())
                .and("merchant_id = ?", filter.merchant())
                .select(handle, "SELECT * FROM alert", "ORDER BY id DESC")
                .page(limit, AlertView::read, AlertView::id);
    }

    /** How many there are of each kind that has any. */
    public static Map<String, Long> unresolved(Handle handle) {
        var counts = new TreeMap<String, Long>();
        handle.select("SELECT kind, count(*) FROM alert WHERE resolved_at IS NULL GROUP BY kind")
                .map(Row.mapper(row -> Map.entry(row.text("kind"), row.number("count"))))
                .forEach(count -> counts.put(count.getKey(), count.getValue()));
        return counts;
    }
}
