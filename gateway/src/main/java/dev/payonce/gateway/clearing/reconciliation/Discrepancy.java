package dev.payonce.gateway.clearing.reconciliation;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.core.provider.ProviderOrPeer;
import dev.payonce.gateway.infra.schema.DescribedAs;
import dev.payonce.gateway.infra.schema.Values;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One difference between the provider's word and the gateway's books. Amounts are in minor units.
 *
 * @param id The discrepancy's id.
 * @param kind What differs. `theirs_only`: a row for no movement of ours. `ours_only`: a movement that two bills have not shown.
 * @param status While it is `open`, its payment is not settled. `waiting`: the next bill is expected to explain it.
 * @param provider The provider concerned. Null for a message about no number of ours.
 * @param account The account at the provider. Null if there is no provider.
 * @param billId The bill that revealed it. Null if a message did.
 * @param line The row's line in the bill's file. Null if there is no row.
 * @param movement What kind of movement the row, or the missing row, is.
 * @param number The number that the provider knows the movement by.
 * @param orderNo The payment concerned, if it is the merchant's.
 * @param providerRef The provider's own id for the movement.
 * @param ourState The movement's state in the books when the discrepancy was found.
 * @param ourAmount The amount in the books. Null if they have no such movement.
 * @param theirAmount The amount that the provider gave. Null if it gave none.
 * @param difference How much more the provider's balance has than the books explain, fees included.
 * @param currency The currency of the amounts.
 * @param detail More about what differs, for people.
 * @param openedAt When it was found.
 * @param ageSeconds How long it has been, or was, in the queue.
 * @param owner Who is working on it, by the latest note that names somebody.
 * @param notes The notes on it, oldest first.
 * @param outcome How it was closed. Null until it is.
 * @param resolvedBy The person who resolved it. Null if it healed, or is not closed.
 * @param reason Why it was resolved so, or how it healed.
 * @param resolvedAt When it was resolved, or healed.
 * @param assignedTo Only in the operator's queue: the merchant that the row was given to.
 */
public record Discrepancy(
        long id,
        Kind kind,
        Status status,
        @DescribedAs(ProviderOrPeer.class) @Nullable Provider provider,
        @Nullable String account,
        @Nullable Long billId,
        @Nullable Long line,

        @Values({"payment", "refund", "reversal", "adjustment"}) @Nullable
        String movement,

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

        @Values({"healed", "ours_stands", "to_merchant", "written_off"}) @Nullable
        String outcome,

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

    /**
     * A note on a discrepancy.
     *
     * @param author Who wrote it.
     * @param owner Who has the discrepancy from this note on. Null if that did not change.
     * @param text The remark. Null if the note only names an owner.
     * @param writtenAt When it was added.
     */
    public record Note(
            String author, @Nullable String owner, @Nullable String text, Instant writtenAt) {}
}
