package dev.payonce.gateway.acquiring.fx;

import dev.payonce.gateway.acquiring.payment.Extras;
import dev.payonce.gateway.acquiring.payment.PaymentView;
import dev.payonce.gateway.infra.schema.AddsTo;
import dev.payonce.gateway.infra.schema.Decimal;
import dev.payonce.gateway.infra.value.Money;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How a payment's price became yuan. It governs the payment's refunds too.
 *
 * @param quoteNo The quote that was used. Null if the payment was quoted as it was taken.
 * @param amount What was converted, in minor units of the price's currency: the price, less any voucher.
 * @param rate The yuan for one whole unit of the price's currency, before the margin.
 * @param marginBp The margin that was added, in hundredths of a percent.
 * @param payerRate The rate that the payer was charged at, with the margin.
 * @param margin The fen of `payer_amount` that are the margin.
 * @param convertedAt When the price was converted.
 * @param expiresAt When the quote ends, and with it the payment at the latest.
 */
public record Conversion(
        @Nullable String quoteNo,
        long amount,
        @Decimal String rate,
        int marginBp,
        @Decimal String payerRate,
        long margin,
        Instant convertedAt,
        Instant expiresAt) {
    /** Present only if the price was converted to CNY. */
    @AddsTo(PaymentView.class)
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
