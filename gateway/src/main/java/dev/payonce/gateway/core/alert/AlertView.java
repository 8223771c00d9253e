package dev.payonce.gateway.core.alert;

import dev.payonce.gateway.infra.database.Row;
import java.sql.SQLException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Something that the gateway cannot put right by itself.
 *
 * @param id The alert's id.
 * @param merchant The merchant that it is about. 0 is the installation.
 * @param kind What is wrong.
 * @param subject What it is about, such as a channel or a payment. A kind and a subject have one unresolved alert at most.
 * @param detail What is wrong, in words for a person.
 * @param status `acknowledged` means that someone has it in hand.
 * @param raisedAt When the gateway found the cause.
 * @param acknowledgedAt When someone took it in hand. Null if nobody has.
 * @param acknowledgedBy The user or the key that took it in hand.
 * @param resolvedAt When it ended. Null while it needs attention.
 * @param resolvedBy The user or the key that ended it. Null if it cleared by itself.
 * @param note The latest note that a person left on it.
 */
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

    /** As it is once it has cleared by itself. */
    public AlertView clearedAt(Instant time) {
        return new AlertView(
                id,
                merchant,
                kind,
                subject,
                detail,
                Status.RESOLVED,
                raisedAt,
                acknowledgedAt,
                acknowledgedBy,
                time,
                null,
                note);
    }

    public static AlertView read(Row row) throws SQLException {
        return row.with("merchant", row.number("merchant_id")).as(AlertView.class);
    }
}
