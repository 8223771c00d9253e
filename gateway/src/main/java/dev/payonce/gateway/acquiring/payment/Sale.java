package dev.payonce.gateway.acquiring.payment;

import dev.payonce.gateway.infra.value.Money;
import org.jspecify.annotations.Nullable;

/**
 * What is being paid for.
 *
 * @param amount the price, in which refunds are stated too
 * @param due what the payer is charged: the price, unless a {@link PaymentExtension} has lowered or converted it
 * @param metadata the merchant's own JSON object, as text
 * @param checkout present if the payer chooses how to pay, on the hosted page
 */
public record Sale(
        Money amount,
        Money due,
        String subject,
        Origin origin,
        @Nullable String metadata,
        @Nullable Checkout checkout,
        Extras extras) {

    /** Where and to whom it was rung up. {@code anotherSale} confirms that it is no repeat of one that is still open. */
    public record Origin(
            @Nullable String store,
            @Nullable String terminal,
            @Nullable String payerRef,
            boolean anotherSale) {}

    public record Checkout(@Nullable String returnUrl) {}

    public Sale(Money amount, String subject, Origin origin, @Nullable String metadata, @Nullable Checkout checkout) {
        this(amount, amount, subject, origin, metadata, checkout, Extras.NONE);
    }

    /** Whether the payer is charged in another currency than the price's. */
    public boolean isConverted() {
        return !due.currency().equals(amount.currency());
    }

    public Sale charging(Money instead) {
        return new Sale(amount, instead, subject, origin, metadata, checkout, extras);
    }

    public Sale with(Extras changed) {
        return new Sale(amount, due, subject, origin, metadata, checkout, changed);
    }

    public <T> Sale with(Extras.Key<T> key, T value) {
        return with(extras.with(key, value));
    }

    Sale from(Origin changed) {
        return new Sale(amount, due, subject, changed, metadata, checkout, extras);
    }

    Sale inStore(@Nullable String store) {
        return from(new Origin(store, origin.terminal(), origin.payerRef(), origin.anotherSale()));
    }
}
