package dev.payonce.gateway.acquiring.voucher;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.ProblemCode;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One reading of a voucher.
 *
 * @param used its redemptions that are reserved or redeemed
 * @param disabled whether it is, or its batch is
 */
public record Voucher(
        String id, String hint, @Nullable String batchNo, Offer offer, long used, boolean disabled, Instant createdAt) {
    /** It is before the voucher's `valid_from`. */
    private static final ProblemCode VOUCHER_NOT_STARTED = ProblemCode.conflict("voucher_not_started");

    /** It is past the voucher's `expires_at`. */
    private static final ProblemCode VOUCHER_EXPIRED = ProblemCode.conflict("voucher_expired");

    /** All the voucher's uses are redeemed or reserved. */
    private static final ProblemCode VOUCHER_USED_UP = ProblemCode.conflict("voucher_used_up");

    /** The voucher or its batch is disabled. */
    private static final ProblemCode VOUCHER_DISABLED = ProblemCode.conflict("voucher_disabled");

    /** The price is below the voucher's `min_spend`. */
    private static final ProblemCode VOUCHER_MIN_SPEND = ProblemCode.conflict("voucher_min_spend");

    /** This payer has had all their uses of the voucher. */
    private static final ProblemCode VOUCHER_PAYER_LIMIT = ProblemCode.conflict("voucher_payer_limit");

    /** The voucher is in another currency. */
    private static final ProblemCode VOUCHER_CURRENCY = ProblemCode.unprocessable("voucher_currency");

    /** The voucher needs `payer_ref`. */
    private static final ProblemCode VOUCHER_NEEDS_PAYER = ProblemCode.unprocessable("voucher_needs_payer");

    static final String ID_PREFIX = "vch_";

    public enum Status {
        ACTIVE,
        NOT_STARTED,
        EXPIRED,
        USED_UP,
        DISABLED
    }

    public Status status(Instant now) {
        if (disabled) {
            return Status.DISABLED;
        }
        if (used >= offer.maxUses()) {
            return Status.USED_UP;
        }
        if (offer.expiresAt() != null && !now.isBefore(offer.expiresAt())) {
            return Status.EXPIRED;
        }
        return offer.validFrom() != null && now.isBefore(offer.validFrom()) ? Status.NOT_STARTED : Status.ACTIVE;
    }

    /** What one more use takes off the purchase. Pure: a race for the last use is left to the counters' constraints. */
    Money worth(Purchase purchase, long usedByPayer, Instant now) {
        switch (status(now)) {
            case ACTIVE -> {}
            case NOT_STARTED ->
                throw VOUCHER_NOT_STARTED.refuse("This voucher is not valid until " + offer.validFrom() + ".");
            case EXPIRED -> throw VOUCHER_EXPIRED.refuse("This voucher expired at " + offer.expiresAt() + ".");
            case USED_UP ->
                throw VOUCHER_USED_UP.refuse(
                        "This voucher is used up, or is reserved by a payment that is still open.");
            case DISABLED -> throw VOUCHER_DISABLED.refuse("This voucher is disabled.");
        }
        requireRoomForPayer(purchase.payerRef(), usedByPayer);
        if (purchase.currency() != null && !purchase.currency().equals(offer.currency())) {
            throw VOUCHER_CURRENCY.refuse("currency", "This voucher is in " + offer.currency() + ".");
        }
        Long spend = purchase.spend();
        if (requireNonNullElse(spend, 0L) < offer.minSpend()) {
            throw VOUCHER_MIN_SPEND.refuse("This voucher needs a spend of at least " + offer.minSpend()
                    + " minor units of " + offer.currency() + ".");
        }
        return new Money(spend == null ? offer.amount() : Math.min(spend, offer.amount()), offer.currency());
    }

    private void requireRoomForPayer(@Nullable String payerRef, long usedByPayer) {
        Long most = offer.maxUsesPerPayer();
        if (most != null && payerRef == null) {
            throw VOUCHER_NEEDS_PAYER.refuse("payer_ref", "This voucher has a limit for each payer. Send payer_ref.");
        }
        if (most != null && usedByPayer >= most) {
            throw VOUCHER_PAYER_LIMIT.refuse("This payer has had all " + most + " of their uses.");
        }
    }
}
