package dev.payonce.gateway.payment;

import dev.payonce.gateway.value.Money;
import org.jspecify.annotations.Nullable;

/**
 * What is being paid for.
 *
 * @param metadata the merchant's own JSON object, as text
 * @param checkout present if the payer chooses how to pay, on the hosted page
 */
public record Sale(
        Money amount,
        String subject,
        Origin origin,
        @Nullable String metadata,
        @Nullable Checkout checkout) {

    /** Where and to whom it was rung up. {@code anotherSale} confirms that it is no repeat of one that is still open. */
    public record Origin(
            @Nullable String store,
            @Nullable String terminal,
            @Nullable String payerRef,
            boolean anotherSale) {}

    public record Checkout(@Nullable String returnUrl) {}

    Sale inStore(@Nullable String store) {
        var placed = new Origin(store, origin.terminal(), origin.payerRef(), origin.anotherSale());
        return new Sale(amount, subject, placed, metadata, checkout);
    }
}
