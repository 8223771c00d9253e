package dev.payonce.gateway.storedvalue.account;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.ledger.Entry;
import dev.payonce.gateway.infra.value.Money;
import java.time.Instant;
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

    /** As the API and webhooks show it. */
    public record View(
            String holdNo,
            String accountNo,
            Status status,
            long amount,
            long amountCaptured,
            String currency,
            @Nullable String note,
            Instant createdAt,
            Instant expiresAt,
            @Nullable Instant endedAt) {}

    public View view() {
        String currency = amount.currency().getCurrencyCode();
        return new View(
                holdNo,
                account.accountNo(),
                status,
                amount.minor(),
                captured,
                currency,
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
