package dev.payonce.gateway.acquiring.payment;

import dev.payonce.gateway.infra.schema.SchemaName;

/** `accepted` means not known yet, so do not charge again. `paid` and `closed` are final. `failed` changes only with a new pay code. */
@SchemaName("PaymentStatus")
public enum Status {
    /** Recorded, and the outcome is open. The payer must not be asked to pay again. */
    ACCEPTED,
    PAID,
    /** The last attempt is proven over. Only a new pay code changes this. */
    FAILED,
    /** Closed by the merchant, or expired. */
    CLOSED
}
