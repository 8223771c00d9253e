package dev.payonce.gateway.core.metrics;

/** A stretch of a payment's way that has a budget of its own. */
public enum Hop {
    /** From the request's arrival until the payment is committed. */
    RECORD,
    /** From that commit until the send, for a payment that had to queue. */
    QUEUE,
    /** The call that sends an instruction. */
    PROVIDER,
    /** From the request's arrival until its answer. */
    REQUEST,
    CROSS_BORDER_REQUEST,
    /** A query, a close or a reversal. */
    FOLLOW_UP,
    WEBHOOK
}
