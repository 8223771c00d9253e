package dev.payonce.gateway.storedvalue.account;

import java.time.Instant;
import java.util.Currency;
import org.jspecify.annotations.Nullable;

/**
 * A credit to an account, on the merchant's word.
 *
 * @param topUpNo Your own number for the top-up.
 * @param accountNo The account that was credited.
 * @param amount What the holder paid, in minor units.
 * @param bonus What the merchant gave, in minor units.
 * @param currency The currency of the credited account.
 * @param note The note that you gave with the top-up.
 * @param createdAt When the account was credited.
 */
record TopUpView(
        String topUpNo,
        String accountNo,
        long amount,
        long bonus,
        Currency currency,
        @Nullable String note,
        Instant createdAt) {
    static TopUpView of(Adjustment topUp) {
        Adjustment.Request request = topUp.request();
        return new TopUpView(
                request.number(),
                request.account().accountNo(),
                request.amount(),
                request.bonus(),
                topUp.currency(),
                request.note(),
                topUp.createdAt());
    }
}
