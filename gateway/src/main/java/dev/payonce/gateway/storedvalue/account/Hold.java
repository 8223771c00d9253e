package dev.payonce.gateway.storedvalue.account;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.ledger.Entry;
import dev.payonce.gateway.infra.schema.Amount;
import dev.payonce.gateway.infra.schema.SchemaName;
import dev.payonce.gateway.infra.value.Money;
import java.time.Instant;
import java.util.Currency;
import org.jspecify.annotations.Nullable;

/** Money that a merchant has set aside in an account, such as a deposit. It ends once, in one of three ways. */
public record Hold(
        AccountId account,
        String holdNo,
        Money amount,
        @Nullable String note,
        Instant createdAt,
        Instant expiresAt,
        Status status,
        long captured,
        @Nullable Instant endedAt) {

    /** Only {@code HELD} can change. */
    public enum Status {
        HELD,
        CAPTURED,
        RELEASED,
        EXPIRED
    }

    /**
     * Money that is set aside in an account, such as a deposit.
     *
     * @param holdNo Your own number for the hold.
     * @param accountNo The account that the money is held in.
     * @param status Only `held` can change.
     * @param amount How much was set aside, in minor units.
     * @param amountCaptured How much of it was taken, in minor units. It is 0 unless the hold is `captured`.
     * @param currency The currency of the held money.
     * @param note The note that you gave with the hold.
     * @param createdAt When the hold was placed.
     * @param expiresAt When the money becomes available again, unless the hold has ended by then.
     * @param endedAt When the hold was captured, released or expired.
     */
    @SchemaName("Hold")
    public record View(
            String holdNo,
            String accountNo,
            Status status,
            @Amount long amount,
            long amountCaptured,
            Currency currency,
            @Nullable String note,
            Instant createdAt,
            Instant expiresAt,
            @Nullable Instant endedAt) {}

    public View view() {

        return new View(
                holdNo,
                account.accountNo(),
                status,
                amount.minor(),
                captured,
                amount.currency(),
                note,
                createdAt,
                expiresAt,
                endedAt);
    }

    /** From {@code expiresAt} on it can only expire, whatever is asked and however late the expiry runs. */
    Hold end(Status asked, long capture, Instant now) {
        return now.isBefore(expiresAt)
                ? new Hold(account, holdNo, amount, note, createdAt, expiresAt, asked, capture, now)
                : new Hold(account, holdNo, amount, note, createdAt, expiresAt, Status.EXPIRED, 0, now);
    }

    /** The movement that brings the account to this status of the hold. */
    BalanceChange movement() {
        String subject = "hold/" + holdNo;
        Instant at = requireNonNullElse(endedAt, createdAt);
        BalanceChange movement = switch (status) {
            case HELD -> BalanceChange.hold(account, DebitKind.HOLD, amount, subject, holdNo, at);
            case RELEASED, EXPIRED -> BalanceChange.release(account, amount, subject, holdNo, at);
            case CAPTURED -> {
                Entry entry = account.entry(Entry.Kind.CAPTURE, subject, new Money(captured, amount.currency()), at);
                yield BalanceChange.capture(account, entry, amount.minor(), holdNo);
            }
        };
        return movement.noted(note);
    }
}
