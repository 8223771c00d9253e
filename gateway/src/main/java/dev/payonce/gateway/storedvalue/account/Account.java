package dev.payonce.gateway.storedvalue.account;

import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.core.ledger.Entry;
import dev.payonce.gateway.infra.value.Beijing;
import dev.payonce.gateway.infra.value.Money;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Currency;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One reading of an account. Amounts are in minor units.
 *
 * @param serial counts the installation's accounts as they are opened
 * @param handedBack what was left when it was closed
 * @param net what was paid in, less what was paid out. Below zero, it is credit in use
 * @param bonus what the merchant has given, which is no part of {@code net}
 * @param overdue the credit that is past its due date
 * @param spent what payments took on {@code spentOn}, the last day that had any
 */
public record Account(
        AccountId id,
        long serial,
        Currency currency,
        Instant openedAt,
        Status status,
        @Nullable Long handedBack,
        Limits limits,
        long net,
        long bonus,
        long held,
        long overdue,
        LocalDate spentOn,
        long spent) {

    /** As the merchant set it. An active account that is overdue cannot be drawn on either. */
    public enum Status {
        ACTIVE,
        FROZEN,
        CLOSED
    }

    /** Null is no limit. */
    public record Limits(
            long credit, @Nullable Long payment, @Nullable Long daily) {}

    /** The holder's own money, including what is held. */
    public long balance() {
        return Math.max(net, 0);
    }

    public long creditUsed() {
        return Math.max(-net, 0);
    }

    /** What whoever has a link or a device could come to spend, once nothing is held: balance, bonus and unused credit. */
    public long spendable() {
        return Math.max(net + limits.credit(), 0) + bonus;
    }

    /** The most that the funds allow for this kind of draw. */
    public long available(DebitKind draw) {
        long own = Math.max(net - held + (draw.needsBalance() ? 0 : limits.credit()), 0);
        if (draw != DebitKind.PAYMENT || bonus == 0) {
            return own;
        }
        // While part of the balance is held, the bonus that goes with that part waits too.
        return own + (own >= balance() ? bonus : Bonuses.shareDown(bonus, own, balance()));
    }

    /** The part of a payment that the bonus pays. */
    public long bonusPart(long payment) {
        return bonus == 0 ? 0 : Bonuses.shareDown(bonus, Math.min(payment, balance() + bonus), balance() + bonus);
    }

    /** A node whose clock is behind counts towards the later day, so no day's limit is given twice. */
    long spentToday(Instant now) {
        return spentOn.isBefore(Beijing.date(now)) ? 0 : spent;
    }

    /** Why the amount may not be taken or held now, or empty if it may. The table's constraints say the same. */
    public Optional<Decline> declines(DebitKind draw, Money amount, Instant now) {
        if (!amount.currency().equals(currency)) {
            return Optional.of(Decline.CURRENCY_MISMATCH);
        }
        if (draw.needsStanding() && standing().isPresent()) {
            return standing();
        }
        if (draw.isPurchase() && exceeds(amount.minor(), limits.payment())) {
            return Optional.of(Decline.PAYMENT_LIMIT_EXCEEDED);
        }
        if (draw.isPurchase() && exceeds(spentToday(now) + amount.minor(), limits.daily())) {
            return Optional.of(Decline.DAILY_LIMIT_EXCEEDED);
        }
        return amount.minor() > available(draw) ? Optional.of(Decline.INSUFFICIENT_FUNDS) : Optional.empty();
    }

    /** What bars every purchase and withdrawal, or empty if the account is in good standing. */
    public Optional<Decline> standing() {
        return switch (status) {
            case CLOSED -> Optional.of(Decline.ACCOUNT_CLOSED);
            case FROZEN -> Optional.of(Decline.ACCOUNT_FROZEN);
            case ACTIVE -> overdue > 0 ? Optional.of(Decline.ACCOUNT_OVERDUE) : Optional.empty();
        };
    }

    /** The amount, in the account's currency. */
    public Money money(long minor) {
        return new Money(minor, currency);
    }

    /** For a user's request that puts this much of the account's money at risk. */
    public ApprovalNeed approvalFor(long amount) {
        return ApprovalNeed.forAmount(id.merchant(), money(amount)).about("accounts", id.accountNo());
    }

    /** An entry whose provider account is the pool that holds this account's money. */
    public Entry entry(Entry.Kind kind, String subject, long amount, Instant now) {
        return id.entry(kind, subject, money(amount), now);
    }

    static Account opened(AccountId id, Currency currency, Limits limits, Instant now) {
        return new Account(id, 0, currency, now, Status.ACTIVE, null, limits, 0, 0, 0, 0, LocalDate.EPOCH, 0);
    }

    /** Closing hands back the whole balance, and takes back the bonus. */
    Account become(Status next) {
        return next == Status.CLOSED
                ? new Account(id, serial, currency, openedAt, next, net, limits, 0, 0, held, overdue, spentOn, spent)
                : new Account(
                        id, serial, currency, openedAt, next, null, limits, net, bonus, held, overdue, spentOn, spent);
    }

    /** Refuses to start anything that would pay into a closed account. */
    public void requireOpen() {
        if (status == Status.CLOSED) {
            throw Decline.ACCOUNT_CLOSED.refusal();
        }
    }

    public void requireAllows(DebitKind draw, long amount, Instant now) {
        declines(draw, money(amount), now).ifPresent(decline -> {
            throw decline.refusal();
        });
    }

    private static boolean exceeds(long amount, @Nullable Long limit) {
        return limit != null && amount > limit;
    }
}
