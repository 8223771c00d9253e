package dev.payonce.gateway.acquiring.voucher;

import dev.payonce.gateway.infra.schema.Amount;
import dev.payonce.gateway.infra.schema.Default;
import dev.payonce.gateway.infra.schema.DescribedAs;
import dev.payonce.gateway.infra.schema.Keywords;
import dev.payonce.gateway.infra.schema.TextLine;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.Instant;
import java.util.Currency;
import org.hibernate.validator.constraints.Range;
import org.jspecify.annotations.Nullable;

/**
 * What a voucher is worth, and on what terms. They never change.
 *
 * @param name What the voucher is called, such as the campaign's name.
 * @param amount The most that one use takes off, in minor units.
 * @param currency The currency of the prices that it can be used on.
 * @param minSpend The least price that it can be used on, in minor units.
 * @param validFrom The first moment at which it can be used. Without it, at once.
 * @param expiresAt The first moment at which it is refused. Without it, never.
 * @param maxUses How often each voucher can be used.
 * @param maxUsesPerPayer How often one `payer_ref` may use it. In a batch, this is counted over all its vouchers.
 */
public record Offer(
        @TextLine(128) @Nullable String name,
        @Amount long amount,
        Currency currency,

        @Default("0") @DescribedAs(Long.class) @Keywords("{'minimum':0}") @Range(min = 0, max = Money.MAX_MINOR)
        long minSpend,

        @Nullable Instant validFrom,
        @Nullable Instant expiresAt,
        @Default("1") @Range(min = 1, max = MOST_USES) long maxUses,
        @Range(min = 1, max = MOST_USES) @Nullable Long maxUsesPerPayer) {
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
