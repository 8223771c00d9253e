package dev.payonce.gateway.storedvalue.account;

import dev.payonce.gateway.infra.schema.Amount;
import java.time.Instant;
import java.util.Currency;
import org.jspecify.annotations.Nullable;

/**
 * Money that was handed back to an account's holder.
 *
 * @param withdrawalNo Your own number for the withdrawal.
 * @param accountNo The account that was debited.
 * @param amount What the holder was given, in minor units.
 * @param currency The currency of the debited account.
 * @param note The note that you gave with the withdrawal.
 * @param createdAt When the account was debited.
 */
record WithdrawalView(
        String withdrawalNo,
        String accountNo,
        @Amount long amount,
        Currency currency,
        @Nullable String note,
        Instant createdAt) {
    static WithdrawalView of(Adjustment withdrawal) {
        Adjustment.Request request = withdrawal.request();
        return new WithdrawalView(
                request.number(),
                request.account().accountNo(),
                request.amount(),
                withdrawal.currency(),
                request.note(),
                withdrawal.createdAt());
    }
}
