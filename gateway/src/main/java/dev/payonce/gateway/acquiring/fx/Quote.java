package dev.payonce.gateway.acquiring.fx;

import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import java.time.Instant;
import java.util.Currency;

/** Terms that a merchant has locked for a price. Any number of payments of that price may use them until they expire. */
public record Quote(MerchantId merchant, String quoteNo, String id, Money price, RateLock terms, Instant createdAt) {
    /** A quote as the API shows it. Rates are text, so that no reader rounds them. */
    public record View(
            String quoteNo,
            long amount,
            Currency currency,
            long payerAmount,
            Currency payerCurrency,
            String rate,
            int marginBp,
            String payerRate,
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
