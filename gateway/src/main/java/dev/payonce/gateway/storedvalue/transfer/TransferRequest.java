package dev.payonce.gateway.storedvalue.transfer;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Refusal;
import java.util.Currency;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A transfer as it is asked for.
 *
 * @param toPeer the bank that keeps {@code toAccount}; null if this one does
 * @param currency the paying account's, if the caller wants that checked
 */
public record TransferRequest(
        TransferId id,
        String fromAccount,
        String toAccount,
        @Nullable String toPeer,
        long amount,
        @Nullable Currency currency,
        @Nullable String remark) {
    public TransferRequest {
        if (toPeer == null && toAccount.equals(fromAccount)) {
            throw Refusal.invalid("to_account", "must not be from_account");
        }
    }

    TransferTerms terms(Currency ofAccount) {
        return new TransferTerms(
                fromAccount, toAccount, new Money(amount, requireNonNullElse(currency, ofAccount)), remark);
    }

    void requireSameAs(Transfer known) {
        known.terms().requireSame(terms(known.terms().amount().currency()));
        Refusal.unlessSame(
                "to_peer", Json.write(Optional.ofNullable(known.peerNo())), Json.write(Optional.ofNullable(toPeer)));
    }
}
