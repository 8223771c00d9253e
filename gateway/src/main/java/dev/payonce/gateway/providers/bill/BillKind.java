package dev.payonce.gateway.providers.bill;

/** The two files that a provider writes for an account's day. */
public enum BillKind {
    /** The payments, refunds and reversals, each with its fee. */
    TRADES,
    /** Every movement on the account's balance. */
    FUNDS
}
