package dev.payonce.gateway.acquiring.voucher;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.webhook.Event;
import dev.payonce.gateway.core.webhook.EventType;
import dev.payonce.gateway.infra.value.MerchantId;
import java.time.Instant;
import java.util.Currency;
import org.jspecify.annotations.Nullable;

/**
 * One use of a voucher, alone or as part of a payment.
 *
 * @param redemptionNo Your own number for the redemption. Null in a payment.
 * @param orderNo The payment that it is part of. Null if it was redeemed alone.
 * @param status `reserved` while its payment is open, `released` if that ended unpaid, and `returned` if that was refunded in full.
 * @param voucherId The id of the voucher that was used.
 * @param hint The end of that voucher's code.
 * @param amount What was taken off, in minor units: the voucher's amount, or the spend if that is less.
 * @param currency The currency of `amount` and `spend`.
 * @param spend The price that it was used on, in minor units. Null if none was given.
 * @param payerRef Your own id for the payer who used it, or null.
 * @param createdAt When the use was first recorded.
 * @param changedAt When its status last changed.
 */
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
    /** A voucher was redeemed alone, or its payment was paid. */
    private static final EventType<Redemption> ON_REDEEMED = new EventType<>("redemption.redeemed");

    /** The voucher's payment ended unpaid, and the use is free again. */
    private static final EventType<Redemption> ON_RELEASED = new EventType<>("redemption.released");

    /** The voucher's payment was refunded in full, and the use is free again. */
    private static final EventType<Redemption> ON_RETURNED = new EventType<>("redemption.returned");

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
        EventType<Redemption> type = switch (status) {
            case REDEEMED -> ON_REDEEMED;
            case RELEASED -> ON_RELEASED;
            case RETURNED -> ON_RETURNED;
            case RESERVED -> throw new IllegalStateException("A reservation has no event");
        };
        return type.of(merchant, reference, changedAt, this);
    }
}
