package dev.payonce.gateway.clearing.reconciliation;

import dev.payonce.gateway.core.provider.Provider;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One difference between the provider's word and our record. Amounts are in minor units.
 *
 * @param number the instruction's number, or whatever the provider's row has in its place
 * @param orderNo the payment concerned, if it is ours
 * @param ourState the instruction's state when the discrepancy was found
 * @param difference how much more the provider's balance has than our books explain, fees included
 * @param ageSeconds how long it has been, or was, in the queue
 * @param outcome {@code healed}, or a {@link Resolution.Outcome}
 * @param assignedTo the merchant that the operator gave a shared account's row to
 */
public record Discrepancy(
        long id,
        Kind kind,
        Status status,
        @Nullable Provider provider,
        @Nullable String account,
        @Nullable Long billId,
        @Nullable Long line,
        @Nullable String movement,
        @Nullable String number,
        @Nullable String orderNo,
        @Nullable String providerRef,
        @Nullable String ourState,
        @Nullable Long ourAmount,
        @Nullable Long theirAmount,
        long difference,
        String currency,
        @Nullable String detail,
        Instant openedAt,
        long ageSeconds,
        @Nullable String owner,
        List<Note> notes,
        @Nullable String outcome,
        @Nullable String resolvedBy,
        @Nullable String reason,
        @Nullable Instant resolvedAt,
        @Nullable Long assignedTo) {

    public enum Kind {
        /** A row for no instruction of ours. It is never refunded. */
        THEIRS_ONLY,
        /** A movement that we booked, and that two bills in a row have not shown. */
        OURS_ONLY,
        AMOUNT,
        /** The row says that money moved and we hold that it did not, or the other way round. */
        STATE,
        /** The fee is not the contracted one. */
        FEE,
        DUPLICATE,
        /** A chargeback or a correction by the provider. */
        ADJUSTMENT,
        /** A genuine callback or answer that disagrees with our record. */
        MESSAGE
    }

    public enum Status {
        /** For a person to resolve. Its payment is not settled meanwhile. */
        OPEN,
        /** The next bill is expected to explain it, and it is open if that does not. */
        WAITING,
        HEALED,
        RESOLVED
    }

    /** {@code owner} is who has the discrepancy from this note on. */
    public record Note(
            String author, @Nullable String owner, @Nullable String text, Instant writtenAt) {}
}
