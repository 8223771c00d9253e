package dev.payonce.gateway.acquiring.voucher;

import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.Instant;
import java.util.Currency;
import org.jspecify.annotations.Nullable;

/**
 * What a voucher is worth, and on what terms. They never change.
 *
 * @param maxUsesPerPayer counted over all the vouchers of a batch
 */
public record Offer(
        @Nullable String name,
        long amount,
        Currency currency,
        long minSpend,
        @Nullable Instant validFrom,
        @Nullable Instant expiresAt,
        long maxUses,
        @Nullable Long maxUsesPerPayer) {
    public static final long MOST_USES = 1_000_000_000;
    private static final double MOST_WORTH_MINOR = 1e15;

    public Offer {
        if (validFrom != null && expiresAt != null && !expiresAt.isAfter(validFrom)) {
            throw Refusal.invalid("expires_at", "must be after valid_from");
        }
    }

    /** The most that so many such vouchers could take off, with all their uses. */
    public Money worth(long vouchers) {
        return capped((double) amount * maxUses * vouchers, currency);
    }

    static Money capped(double minor, Currency currency) {
        return new Money((long) Math.min(minor, MOST_WORTH_MINOR), currency);
    }
}
