package dev.payonce.gateway.storedvalue.transfer;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.infra.schema.Amount;
import dev.payonce.gateway.infra.schema.BusinessNumber;
import dev.payonce.gateway.infra.schema.TextLine;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Refusal;
import java.util.Currency;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A transfer to be made.
 *
 * @param transferNo Your own number for the transfer. It is the idempotency key.
 * @param fromAccount The account that pays.
 * @param toAccount The account that is paid. At this bank, it must not be `from_account`.
 * @param toPeer The bank that keeps `to_account`, if it is not this one.
 * @param amount How much to move, in minor units.
 * @param currency If it is given, it must be the currency of `from_account`.
 * @param remark A short text that the payee sees.
 */
record TransferRequest(
        @BusinessNumber String transferNo,
        @BusinessNumber String fromAccount,
        @BusinessNumber String toAccount,
        @BusinessNumber @Nullable String toPeer,
        @Amount long amount,
        @Nullable Currency currency,
        @TextLine(TransferTerms.MAX_REMARK_CHARS) @Nullable String remark) {
    void requireTwoAccounts() {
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
