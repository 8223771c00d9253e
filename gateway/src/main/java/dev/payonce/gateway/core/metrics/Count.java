package dev.payonce.gateway.core.metrics;

/** What can happen to a request for a payment, and then to the payment. */
public enum Count {
    /** A new payment or attempt was committed. */
    RECORDED,
    REPLAYED,
    /** Refused with 429 or 503 by load shedding. */
    TURNED_AWAY,
    PAID,
    FAILED,
    CLOSED,
    /** It could not be sent in time. */
    UNSENT
}
