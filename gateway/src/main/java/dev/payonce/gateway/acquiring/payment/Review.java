package dev.payonce.gateway.acquiring.payment;

import dev.payonce.gateway.infra.schema.AddsTo;

/** Where a payment stands that a {@link PaymentExtension} has held for a person's decision. While pending, it gets no attempt. */
public enum Review {
    PENDING,
    CLEARED,
    REFUSED;

    /** Present only if the payment was held for a person's decision. Once it is `cleared`, send its request again to start it. */
    @AddsTo(PaymentView.class)
    public static final Extras.Key<Review> KEY = new Extras.Key<>("review", Review.class);
}
