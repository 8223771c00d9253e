package dev.payonce.client;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A stored-value account.
 *
 * @param balance The holder's own money, including what is held.
 * @param bonus What the merchant has given. It is no part of the balance, and can only be spent.
 * @param available Balance, bonus and unused credit, less what is held. It is 0 unless the account is active.
 * @param handedBack What was left when it was closed.
 */
public record Account(
        String accountNo,
        Status status,
        String currency,
        long balance,
        long bonus,
        long held,
        long available,
        long creditLimit,
        long creditUsed,
        long creditOverdue,
        @Nullable Long paymentLimit,
        @Nullable Long dailyLimit,
        long spentToday,
        @Nullable Long handedBack,
        Instant openedAt) {

    public enum Status {
        ACTIVE,
        OVERDUE,
        FROZEN,
        CLOSED,
        UNRECOGNISED
    }

    public record PayCode(Secret payCode, Instant expiresAt) {}

    public record Link(
            String linkNo,
            String accountNo,
            @Nullable Secret url,
            Instant createdAt,
            @Nullable Instant revokedAt) {}

    public record Movement(
            long line,
            String kind,
            String reference,
            @Nullable String note,
            long amount,
            long bonusChange,
            long heldChange,
            long balance,
            long bonus,
            long creditUsed,
            long held,
            Instant postedAt) {}

    public record Limits(
            long creditLimit,
            @Nullable Long paymentLimit,
            @Nullable Long dailyLimit,
            long version) {}

    public static final class Request extends Fields<Request> {
        public Request(String accountNo, String currency) {
            set("account_no", accountNo);
            set("currency", currency);
        }

        /** How far payments may go beyond the balance. By default, 0. */
        public Request creditLimit(long creditLimit) {
            return set("credit_limit", creditLimit);
        }

        /** The most for one payment or hold. */
        public Request paymentLimit(long paymentLimit) {
            return set("payment_limit", paymentLimit);
        }

        /** The most for a day's payments and holds, in Beijing time. */
        public Request dailyLimit(long dailyLimit) {
            return set("daily_limit", dailyLimit);
        }
    }

    public static final class NewLimits extends RuleChange.Revertible<NewLimits> {
        /** How far payments may go beyond the balance. By default, 0. */
        public NewLimits creditLimit(long creditLimit) {
            return set("credit_limit", creditLimit);
        }

        /** The most for one payment or hold. */
        public NewLimits paymentLimit(long paymentLimit) {
            return set("payment_limit", paymentLimit);
        }

        /** The most for a day's payments and holds, in Beijing time. */
        public NewLimits dailyLimit(long dailyLimit) {
            return set("daily_limit", dailyLimit);
        }
    }
}
