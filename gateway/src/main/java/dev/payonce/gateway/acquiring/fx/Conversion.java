package dev.payonce.gateway.acquiring.fx;

import dev.payonce.gateway.acquiring.payment.Extras;
import dev.payonce.gateway.infra.value.Money;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How a payment's price became yuan. It is stored with the payment, and governs its refunds too.
 *
 * @param quoteNo null if the payment was quoted as it was taken
 * @param amount what was converted, in the price's currency: the price, less any voucher
 * @param margin the fen of what the payer is charged that are the margin
 */
public record Conversion(
        @Nullable String quoteNo,
        long amount,
        String rate,
        int marginBp,
        String payerRate,
        long margin,
        Instant convertedAt,
        Instant expiresAt) {
    public static final Extras.Key<Conversion> KEY = new Extras.Key<>("fx", Conversion.class);
    /** The quote that a request names. */
    public static final Extras.Key<String> QUOTE_NO = new Extras.Key<>("quote_no", String.class);

    static Conversion of(@Nullable String quoteNo, RateLock terms, Money price, Instant now) {
        return new Conversion(
                quoteNo,
                price.minor(),
                terms.rate().toPlainString(),
                terms.marginBp(),
                terms.payerRate().toPlainString(),
                terms.marginFen(price),
                now,
                terms.expiresAt());
    }
}
