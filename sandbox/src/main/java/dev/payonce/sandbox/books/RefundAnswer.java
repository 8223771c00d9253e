package dev.payonce.sandbox.books;

/** What came of asking for a refund. */
public sealed interface RefundAnswer {
    record Accepted(Refund refund) implements RefundAnswer {}

    /** The same number and amount were accepted before; nothing more is returned. */
    record Repeated(Refund refund) implements RefundAnswer {}

    enum Refused implements RefundAnswer {
        NUMBER_USED,
        NOT_PAID,
        NOTHING_LEFT,
        TOO_MUCH,
        TOO_MANY
    }
}
