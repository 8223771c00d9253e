package dev.payonce.gateway.acquiring.payment;

/** Where a payment stands that a {@link PaymentExtension} has held for a person's decision. While pending, it gets no attempt. */
public enum Review {
    PENDING,
    CLEARED,
    REFUSED;

    public static final Extras.Key<Review> KEY = new Extras.Key<>("review", Review.class);
}
