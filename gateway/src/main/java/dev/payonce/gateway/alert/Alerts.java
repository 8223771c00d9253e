package dev.payonce.gateway.alert;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.database.Bulk;
import dev.payonce.gateway.database.Change;
import dev.payonce.gateway.database.Database;
import dev.payonce.gateway.database.Row;
import dev.payonce.gateway.value.Json;
import dev.payonce.gateway.value.Names;
import dev.payonce.gateway.value.Page;
import dev.payonce.gateway.value.Tokens;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stores alerts with the change that caused them, and logs them. */
public final class Alerts {
    private static final Logger LOG = LoggerFactory.getLogger(Alerts.class);
    private static final Bulk<Alert> INSERT = Bulk.of(Alert.class)
            .bigint("merchant_id", Alert::merchant)
            .text("id", alert -> "alr_" + Tokens.ordered(alert.raisedAt()))
            .text("kind", Alert::kind)
            .text("subject", Alert::subject)
            .text("detail", Alert::detail)
            .time("raised_at", Alert::raisedAt)
            .insertInto("alert", "ON CONFLICT DO NOTHING");

    public record View(String id, long merchant, Alert.Kind kind, String subject, String detail, Instant raisedAt) {}

    private final Database database;

    public Alerts(Database database) {
        this.database = database;
    }

    public static void raise(Change change, Alert alert) {
        change.add(INSERT, alert)
                .afterCommit(() -> LOG.warn(
                        "Alert {} for merchant {} on {}: {}",
                        Names.of(alert.kind()),
                        alert.merchant(),
                        alert.subject(),
                        Json.write(alert.detail())));
    }

    /** Newest first. */
    public Page<View> list(@Nullable String cursor, int limit) {
        List<View> rows = database.with(handle -> handle.select(
                        "SELECT * FROM alert WHERE id < ? ORDER BY id DESC LIMIT ?",
                        requireNonNullElse(cursor, "~"),
                        limit + 1)
                .map(Row.mapper(row -> new View(
                        row.text("id"),
                        row.number("merchant_id"),
                        row.constant("kind", Alert.Kind.class),
                        row.text("subject"),
                        row.text("detail"),
                        row.time("raised_at"))))
                .list());
        return Page.of(rows, limit, View::id);
    }
}
