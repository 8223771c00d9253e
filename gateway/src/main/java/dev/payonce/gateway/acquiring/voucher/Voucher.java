package dev.payonce.gateway.acquiring.voucher;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Refusal;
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
    static final String ID_PREFIX = "vch_";

    public enum Status {
        ACTIVE,
        NOT_STARTED,
        EXPIRED,
        USED_UP,
        DISABLED
    }

    /** A voucher as the API shows it. {@code code} is present only for a caller who has just sent it. */
    public record View(
            String id,
            @Nullable String code,
            String hint,
            @Nullable String batchNo,
            Status status,
            @JsonUnwrapped Offer offer,
            long used,
            Instant createdAt) {}

    public View view(@Nullable Code code, Instant now) {
        return new View(id, code == null ? null : code.text(), hint, batchNo, status(now), offer, used, createdAt);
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
        Status status = status(now);
        String obstacle = switch (status) {
            case ACTIVE -> null;
            case NOT_STARTED -> "is not valid until " + offer.validFrom();
            case EXPIRED -> "expired at " + offer.expiresAt();
            case USED_UP -> "is used up, or is reserved by a payment that is still open";
            case DISABLED -> "is disabled";
        };
        if (obstacle != null) {
            throw Refusal.conflict("voucher_" + Names.of(status), "This voucher " + obstacle + ".");
        }
        requireRoomForPayer(purchase.payerRef(), usedByPayer);
        if (purchase.currency() != null && !purchase.currency().equals(offer.currency())) {
            throw Refusal.unprocessable("voucher_currency", "currency", "This voucher is in " + offer.currency() + ".");
        }
        Long spend = purchase.spend();
        if (requireNonNullElse(spend, 0L) < offer.minSpend()) {
            throw Refusal.conflict(
                    "voucher_min_spend",
                    "This voucher needs a spend of at least " + offer.minSpend() + " minor units of " + offer.currency()
                            + ".");
        }
        return new Money(spend == null ? offer.amount() : Math.min(spend, offer.amount()), offer.currency());
    }

    private void requireRoomForPayer(@Nullable String payerRef, long usedByPayer) {
        Long most = offer.maxUsesPerPayer();
        if (most != null && payerRef == null) {
            throw Refusal.unprocessable(
                    "voucher_needs_payer", "payer_ref", "This voucher has a limit for each payer. Send payer_ref.");
        }
        if (most != null && usedByPayer >= most) {
            throw Refusal.conflict("voucher_payer_limit", "This payer has had all " + most + " of their uses.");
        }
    }
}
