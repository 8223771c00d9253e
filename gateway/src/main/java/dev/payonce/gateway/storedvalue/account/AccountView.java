package dev.payonce.gateway.storedvalue.account;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An account as the API and webhooks show it. */
public record AccountView(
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

    /** The merchant's own freeze or closing is shown in preference to {@code OVERDUE}. */
    public enum Status {
        ACTIVE,
        OVERDUE,
        FROZEN,
        CLOSED
    }

    public static AccountView of(Account account, Instant now) {
        Status status = switch (account.status()) {
            case ACTIVE -> account.overdue() > 0 ? Status.OVERDUE : Status.ACTIVE;
            case FROZEN -> Status.FROZEN;
            case CLOSED -> Status.CLOSED;
        };
        return new AccountView(
                account.id().accountNo(),
                status,
                account.currency().getCurrencyCode(),
                account.balance(),
                account.bonus(),
                account.held(),
                status == Status.ACTIVE ? account.available(DebitKind.PAYMENT) : 0,
                account.limits().credit(),
                account.creditUsed(),
                account.overdue(),
                account.limits().payment(),
                account.limits().daily(),
                account.spentToday(now),
                account.handedBack(),
                account.openedAt());
    }
}
