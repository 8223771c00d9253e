package dev.payonce.gateway.storedvalue.transfer;

import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.storedvalue.account.Account;
import java.util.Optional;

/** Why a transfer fails, besides what the paying account declines. In lower case, each is a code in the API. */
enum Failure {
    /** While the transfer was queued. */
    ACCOUNT_FROZEN,
    PAYEE_UNKNOWN,
    PAYEE_CLOSED,
    CURRENCY_MISMATCH,
    PEER_DISABLED,
    EXPOSURE_LIMIT,
    /** The money did not follow its prepare in time. */
    EXPIRED,
    CANCELLED;

    /** Why the account cannot be paid this, or empty if it can. A frozen one can. */
    static Optional<Failure> ofPayee(Optional<Account> payee, Money amount) {
        if (payee.isEmpty()) {
            return Optional.of(PAYEE_UNKNOWN);
        }
        if (!payee.get().currency().equals(amount.currency())) {
            return Optional.of(CURRENCY_MISMATCH);
        }
        return payee.filter(account -> account.status() == Account.Status.CLOSED)
                .map(_ -> PAYEE_CLOSED);
    }

    String code() {
        return Names.of(this);
    }
}
