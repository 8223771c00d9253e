package dev.payonce.sandbox.books;

import java.util.List;

/** What a call asks of a provider. */
public enum Operation {
    PAY,
    ORDER,
    QUERY,
    CLOSE,
    REVERSE,
    REFUND,
    REFUND_QUERY,
    CALLBACK,
    CERTIFICATES,
    OPENID,
    BILL,
    PAYOUT,
    PAYOUT_QUERY,
    PAYOUT_CANCEL,
    /** Only in a fault: every call, but no callback. */
    ANY;

    public boolean concernsPayout() {
        return this == PAYOUT || this == PAYOUT_QUERY || this == PAYOUT_CANCEL;
    }

    /** The operations that concern one trade. */
    public static List<Operation> ofTrades() {
        return List.of(PAY, ORDER, QUERY, CLOSE, REVERSE, REFUND, REFUND_QUERY, CALLBACK);
    }
}
