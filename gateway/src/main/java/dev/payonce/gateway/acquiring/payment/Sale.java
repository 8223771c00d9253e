package dev.payonce.gateway.acquiring.payment;

import com.fasterxml.jackson.annotation.JsonRawValue;
import dev.payonce.gateway.infra.schema.DescribedAs;
import dev.payonce.gateway.infra.schema.SchemaName;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Refusal;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * What is being paid for.
 *
 * @param amount the price, in which refunds are stated too
 * @param due what the payer is charged: the price, unless a {@link PaymentExtension} has lowered or converted it
 * @param checkout present if the payer chooses how to pay, on the hosted page
 */
public record Sale(
        Money amount,
        Money due,
        Details details,
        Origin origin,
        @Nullable Checkout checkout,
        Extras extras) {
    private static final int MAX_METADATA_CHARS = 4096;

    // A plain field of a payment belongs here. PaymentRequest fills it, PaymentTable stores it, and answers show it.
    /**
     * What the merchant says about a sale.
     *
     * @param subject What is sold, as the payer sees it.
     * @param metadata Your own object, as you sent it, or null.
     */
    @SchemaName("SaleDetails")
    public record Details(
            String subject,

            @DescribedAs(ObjectNode.class) @JsonRawValue @Nullable
            String metadata) {}

    /** Where and to whom it was rung up. {@code anotherSale} confirms that it is no repeat of one that is still open. */
    public record Origin(
            @Nullable String store,
            @Nullable String terminal,
            @Nullable String payerRef,
            boolean anotherSale) {}

    public record Checkout(@Nullable String returnUrl) {}

    public Sale(Money amount, String subject, Origin origin, @Nullable String metadata, @Nullable Checkout checkout) {
        this(amount, new Details(subject, metadata), origin, checkout);
    }

    public Sale(Money amount, Details details, Origin origin, @Nullable Checkout checkout) {
        this(amount, amount, details, origin, checkout, Extras.NONE);
    }

    /** A request's metadata as the text that is stored. */
    public static @Nullable String metadata(String field, @Nullable ObjectNode sent) {
        String json = sent == null ? null : sent.toString();
        if (json != null && json.length() > MAX_METADATA_CHARS) {
            throw Refusal.invalid(field, "must be a JSON object of at most " + MAX_METADATA_CHARS + " characters");
        }
        return json;
    }

    public String subject() {
        return details.subject();
    }

    /** Whether the payer is charged in another currency than the price's. */
    public boolean isConverted() {
        return !due.currency().equals(amount.currency());
    }

    public Sale charging(Money instead) {
        return new Sale(amount, instead, details, origin, checkout, extras);
    }

    public Sale with(Extras changed) {
        return new Sale(amount, due, details, origin, checkout, changed);
    }

    public <T> Sale with(Extras.Key<T> key, T value) {
        return with(extras.with(key, value));
    }

    Sale from(Origin changed) {
        return new Sale(amount, due, details, changed, checkout, extras);
    }

    Sale inStore(@Nullable String store) {
        return from(new Origin(store, origin.terminal(), origin.payerRef(), origin.anotherSale()));
    }
}
