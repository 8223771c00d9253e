package dev.payonce.gateway.operations.staff;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.api.User;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One manual movement of money or sensitive change, and who stood behind it.
 *
 * @param decidedBy null while it waits, and if it was small enough for one person
 * @param note why it was rejected or refused
 */
public record Approval(
        String id,
        StaffRequest request,

        Status status,
        String requestedBy,
        Instant requestedAt,
        Instant expiresAt,
        @Nullable String decidedBy,
        @Nullable Instant decidedAt,
        @Nullable String note) {

    public enum Status {
        /** For approval. Nothing has moved. */
        WAITING,
        /** It was sent on, and its answer has not been seen. Sending it again is safe. */
        APPROVED,
        /** The API took it. The refund, payout or transfer has a status of its own. */
        DONE,
        /** The API turned it away, so nothing moved. */
        REFUSED,
        REJECTED,
        EXPIRED
    }

    public boolean isOpen() {
        return status == Status.WAITING || status == Status.APPROVED;
    }

    /** Only a business number makes a second send harmless. Without one, it is for whoever carried it out, and not for ever. */
    boolean canBeSentBy(User user, Instant now) {
        return request.need().number() != null
                || (requireNonNullElse(decidedBy, requestedBy).equals(user.credential()) && now.isBefore(expiresAt));
    }

    /** Names both people in a record of who did what. */
    public String credential() {
        return decidedBy == null ? requestedBy : requestedBy + ", approved by " + decidedBy;
    }
}
