package dev.payonce.gateway.acquiring.payment;

/** What the merchant is told. {@link #PAID} and {@link #CLOSED} are final. */
public enum Status {
    /** Recorded, and the outcome is open. The payer must not be asked to pay again. */
    ACCEPTED,
    PAID,
    /** The last attempt is proven over. Only a new pay code changes this. */
    FAILED,
    /** Closed by the merchant, or expired. */
    CLOSED
}
