package dev.payonce.gateway.storedvalue.account;

import dev.payonce.gateway.core.ledger.Entry;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.Instant;
import java.util.Currency;
import org.jspecify.annotations.Nullable;

/** Money that the merchant says it has taken from an account's holder, or has handed back. */
public record Adjustment(Request request, Currency currency, Instant createdAt) {

    /** Each kind has business numbers of its own. */
    public enum Kind {
        TOP_UP,
        WITHDRAWAL;

        String subject(String number) {
            return Names.of(this) + "/" + number;
        }
    }

    /** Only a top-up has a {@code bonus}, and then its amount may be 0. */
    public record Request(
            Kind kind,
            String number,
            AccountId account,
            long amount,
            long bonus,
            @Nullable String note) {
        String subject() {
            return kind.subject(number);
        }
    }

    /** @throws Refusal if the account does not allow it */
    Change move(Account account, Change change) {
        String number = request.number();
        switch (request.kind()) {
            case TOP_UP -> {
                account.requireOpen();
                if (request.amount() > 0) {
                    BalanceChange.credit(account.id(), entry(account, Entry.Kind.TOP_UP), number)
                            .noted(request.note())
                            .addTo(change);
                }
                if (request.bonus() > 0) {
                    Bonuses.requireNoCreditInUse(account);
                    Bonuses.given(account.id(), account.money(request.bonus()), request.subject(), number, createdAt)
                            .noted(request.note())
                            .addTo(change);
                }
            }
            case WITHDRAWAL -> {
                account.requireAllows(DebitKind.RETURN, request.amount(), createdAt);
                BalanceChange.take(account.id(), DebitKind.RETURN, entry(account, Entry.Kind.WITHDRAWAL), number)
                        .noted(request.note())
                        .addTo(change);
                Bonuses.forfeit(change, account, request.amount(), request.subject(), number, createdAt);
            }
        }
        return change;
    }

    private Entry entry(Account account, Entry.Kind kind) {
        return account.entry(kind, request.subject(), request.amount(), createdAt);
    }
}
