package dev.payonce.client;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A movement of money that a user of the console asked for.
 *
 * @param status approved: sent on, with its answer not seen. done: the API took it. refused: the API turned it away.
 * @param body Only while it is open, and only for a user who could approve it.
 * @param number The request's business number.
 * @param subject The record that it acts on, such as {@code payments/A-1}.
 * @param decidedBy Null while it waits, and if it needed no second person.
 * @param note Why it was rejected or refused.
 */
public record Approval(
        String id,
        long merchant,
        Status status,
        String method,
        String path,
        @Nullable Secret body,
        @Nullable String number,
        @Nullable String subject,
        long amount,
        String currency,
        String requestedBy,
        Instant requestedAt,
        Instant expiresAt,
        @Nullable String decidedBy,
        @Nullable Instant decidedAt,
        @Nullable String note) {
    public enum Show {
        OPEN,
        ALL
    }

    public enum Status {
        WAITING,
        APPROVED,
        DONE,
        REFUSED,
        REJECTED,
        EXPIRED,
        UNRECOGNISED
    }
}
