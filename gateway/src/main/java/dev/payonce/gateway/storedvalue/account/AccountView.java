package dev.payonce.gateway.storedvalue.account;

import dev.payonce.gateway.infra.schema.SchemaName;
import java.time.Instant;
import java.util.Currency;
import org.jspecify.annotations.Nullable;

/**
 * Money that a merchant keeps for one customer. All amounts are in minor units.
 *
 * @param accountNo Your own number for the account.
 * @param status Whether the account can spend.
 * @param currency The account's one currency.
 * @param balance The holder's own money, including what is held.
 * @param bonus What the merchant has given. It is no part of the balance, and can only be spent.
 * @param held What is set aside for holds, open transfers and offline devices.
 * @param available The most that a payment can be: balance, bonus and unused credit, less what is held. It is 0 unless the account is active.
 * @param creditLimit How far payments may go beyond the balance.
 * @param creditUsed What the holder owes.
 * @param creditOverdue The part of `credit_used` that is past its due date.
 * @param paymentLimit The most for one payment or hold. Null if there is no limit.
 * @param dailyLimit The most for a day's payments and holds. Null if there is no limit.
 * @param spentToday What counts towards `daily_limit` today, in Beijing time.
 * @param handedBack What was left when the account was closed. Null until then.
 * @param openedAt When the account was opened.
 */
public record AccountView(
        String accountNo,
        Status status,
        Currency currency,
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

    /**
     * Only an `active` account can spend. `overdue` ends by itself once `credit_overdue` is repaid. An overdue account that
     * the merchant has frozen shows as `frozen`.
     */
    @SchemaName("AccountStatus")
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
                account.currency(),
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
