package dev.payonce.gateway.acquiring.voucher;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.webhook.Event;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Names;
import java.time.Instant;
import java.util.Currency;
import org.jspecify.annotations.Nullable;

/** One use of a voucher: alone under its {@code redemptionNo}, or as part of the payment {@code orderNo}. */
public record Redemption(
        @Nullable String redemptionNo,
        @Nullable String orderNo,
        Status status,
        String voucherId,
        String hint,
        long amount,
        Currency currency,
        @Nullable Long spend,
        @Nullable String payerRef,
        Instant createdAt,
        Instant changedAt) {
    /** No number of a merchant's has this sign. */
    static final String OF_PAYMENT = "payment#";

    public enum Status {
        /** Its payment is open. */
        RESERVED(1),
        REDEEMED(1),
        /** Its payment is proven over, unpaid. */
        RELEASED(0),
        /** Its payment has been refunded in full. */
        RETURNED(0);

        /** How many of the voucher's uses it takes up. */
        final int uses;

        Status(int uses) {
            this.uses = uses;
        }
    }

    String key() {
        return requireNonNullElse(redemptionNo, OF_PAYMENT + orderNo);
    }

    Event event(MerchantId merchant) {
        String reference = requireNonNullElse(orderNo, "redemption#" + redemptionNo);
        return Event.of(merchant, "redemption." + Names.of(status), reference, changedAt, this);
    }
}
