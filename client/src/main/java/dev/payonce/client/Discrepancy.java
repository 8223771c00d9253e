package dev.payonce.client;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Something on which a bill and the books differ.
 *
 * @param status waiting: the next bill is expected to explain it. While one is open, its payment is not settled.
 * @param number The number that the provider knows it by.
 * @param ourState When it was found.
 * @param difference How much more the provider's balance has than the books explain, fees included.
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
        @Nullable Verdict outcome,
        @Nullable String resolvedBy,
        @Nullable String reason,
        @Nullable Instant resolvedAt,
        @Nullable Long assignedTo) {

    public enum Kind {
        THEIRS_ONLY,
        OURS_ONLY,
        AMOUNT,
        STATE,
        FEE,
        DUPLICATE,
        ADJUSTMENT,
        MESSAGE,
        UNRECOGNISED
    }

    public enum Status {
        OPEN,
        WAITING,
        HEALED,
        RESOLVED,
        UNRECOGNISED
    }

    public enum Verdict {
        HEALED,
        OURS_STANDS,
        TO_MERCHANT,
        WRITTEN_OFF,
        UNRECOGNISED
    }

    public record Note(
            String author, @Nullable String owner, @Nullable String text, Instant writtenAt) {}

    public static final class Filter extends Fields<Filter> {
        public Filter status(Status status) {
            return set("status", status);
        }

        public Filter kind(Kind kind) {
            return set("kind", kind);
        }

        /** Only those about this payment. */
        public Filter orderNo(String orderNo) {
            return set("order_no", orderNo);
        }
    }

    public static final class NewNote extends Fields<NewNote> {
        public NewNote(String author) {
            set("author", author);
        }

        public NewNote owner(String owner) {
            return set("owner", owner);
        }

        public NewNote text(String text) {
            return set("text", text);
        }
    }

    public static final class Resolution extends Fields<Resolution> {
        public Resolution(Verdict outcome, String resolvedBy, String reason) {
            set("outcome", outcome);
            set("resolved_by", resolvedBy);
            set("reason", reason);
        }

        /** Only for {@code ours_only}: the fee that no bill printed, negative if it was given back. By default, the contracted one. */
        public Resolution providerFee(long providerFee) {
            return set("provider_fee", providerFee);
        }
    }
}
