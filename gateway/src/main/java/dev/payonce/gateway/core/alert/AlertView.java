package dev.payonce.gateway.core.alert;

import dev.payonce.gateway.infra.database.Row;
import java.sql.SQLException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A stored alert. One that is resolved with no {@code resolvedBy} cleared by itself. */
public record AlertView(
        String id,
        long merchant,
        Alert.Kind kind,
        String subject,
        String detail,
        Status status,
        Instant raisedAt,
        @Nullable Instant acknowledgedAt,
        @Nullable String acknowledgedBy,
        @Nullable Instant resolvedAt,
        @Nullable String resolvedBy,
        @Nullable String note) {
    public enum Status {
        OPEN,
        /** Someone has it in hand. */
        ACKNOWLEDGED,
        RESOLVED
    }

    static AlertView read(Row row) throws SQLException {
        return new AlertView(
                row.text("id"),
                row.number("merchant_id"),
                row.constant("kind", Alert.Kind.class),
                row.text("subject"),
                row.text("detail"),
                row.constant("status", Status.class),
                row.time("raised_at"),
                row.timeOrNull("acknowledged_at"),
                row.textOrNull("acknowledged_by"),
                row.timeOrNull("resolved_at"),
                row.textOrNull("resolved_by"),
                row.textOrNull("note"));
    }
}
