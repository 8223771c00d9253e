package dev.payonce.gateway.acquiring.fx;

import dev.payonce.gateway.infra.schema.Decimal;
import dev.payonce.gateway.infra.schema.SchemaName;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import java.time.Instant;
import java.util.Currency;

/** Terms that a merchant has locked for a price. Any number of payments of that price may use them until they expire. */
public record Quote(MerchantId merchant, String quoteNo, String id, Money price, RateLock terms, Instant createdAt) {
    /**
     * A price in yuan that holds until it expires. Any number of payments of that price may use it.
     *
     * @param quoteNo Your own number for the quote.
     * @param amount The price that was quoted, in minor units.
     * @param currency The foreign currency of that price.
     * @param payerAmount What a payer will be charged, in fen.
     * @param payerCurrency The currency that a payer will be charged in, which is CNY.
     * @param rate The locked rate: yuan for one whole unit of `currency`, before the margin.
     * @param marginBp The locked margin, in hundredths of a percent.
     * @param payerRate The rate that a payer will get, with the margin.
     * @param createdAt When the quote was made.
     * @param expiresAt The first moment at which a payment can no longer use it.
     */
    @SchemaName("Quote")
    public record View(
            String quoteNo,
            long amount,
            Currency currency,
            long payerAmount,
            Currency payerCurrency,
            @Decimal String rate,
            int marginBp,
            @Decimal String payerRate,
            Instant createdAt,
            Instant expiresAt) {}

    public View view() {
        return new View(
                quoteNo,
                price.minor(),
                price.currency(),
                terms.due(price).minor(),
                Money.CNY,
                terms.rate().toPlainString(),
                terms.marginBp(),
                terms.payerRate().toPlainString(),
                createdAt,
                terms.expiresAt());
    }
}
