package dev.payonce.gateway.acquiring.voucher;

import dev.payonce.gateway.infra.schema.Amount;
import dev.payonce.gateway.infra.schema.Secret;
import java.time.Instant;
import java.util.Currency;
import org.jspecify.annotations.Nullable;

/**
 * A code that takes money off a price.
 *
 * @param id The gateway's id for the voucher, which starts with `vch_`. Unlike the code, it is safe to log.
 * @param code The code itself. It is null unless the caller has just sent it.
 * @param hint The end of the code, to talk about it by.
 * @param batchNo The batch that it was issued in, or null.
 * @param status Whether it can be used now, and if not, why.
 * @param name The name that it was given, or null.
 * @param amount What one use takes off at most, in minor units.
 * @param currency The currency of `amount` and `min_spend`.
 * @param minSpend The lowest price that it is taken for, in minor units.
 * @param validFrom When it starts to be valid. Null if it was valid at once.
 * @param expiresAt When it stops being valid. Null if it never does.
 * @param maxUses How many uses it has in all.
 * @param maxUsesPerPayer How many uses one payer may have, or null for no limit.
 * @param used How many of its redemptions are reserved or redeemed.
 * @param createdAt When it was issued.
 */
public record VoucherView(
        String id,
        @Secret @Nullable String code,
        String hint,
        @Nullable String batchNo,
        Voucher.Status status,
        @Nullable String name,
        @Amount long amount,
        Currency currency,
        long minSpend,
        @Nullable Instant validFrom,
        @Nullable Instant expiresAt,
        long maxUses,
        @Nullable Long maxUsesPerPayer,
        long used,
        Instant createdAt) {
    static VoucherView of(Voucher voucher, @Nullable Code code, Instant now) {
        Offer offer = voucher.offer();
        return new VoucherView(
                voucher.id(),
                code == null ? null : code.text(),
                voucher.hint(),
                voucher.batchNo(),
                voucher.status(now),
                offer.name(),
                offer.amount(),
                offer.currency(),
                offer.minSpend(),
                offer.validFrom(),
                offer.expiresAt(),
                offer.maxUses(),
                offer.maxUsesPerPayer(),
                voucher.used(),
                voucher.createdAt());
    }
}
