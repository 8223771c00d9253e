package dev.payonce.gateway.storedvalue.account;

import dev.payonce.gateway.infra.value.ProblemCode;

/** Why a call about an account is refused. */
final class AccountProblems {
    /** The account is in another currency. */
    static final ProblemCode CURRENCY_MISMATCH = ProblemCode.conflict("currency_mismatch");
    /** The account is closed. */
    static final ProblemCode ACCOUNT_CLOSED = ProblemCode.conflict("account_closed");
    /** The merchant has frozen the account. */
    static final ProblemCode ACCOUNT_FROZEN = ProblemCode.conflict("account_frozen");
    /** The account has overdue credit. */
    static final ProblemCode ACCOUNT_OVERDUE = ProblemCode.conflict("account_overdue");
    /** The amount is above the account's `payment_limit`. */
    static final ProblemCode PAYMENT_LIMIT_EXCEEDED = ProblemCode.conflict("payment_limit_exceeded");
    /** The amount would pass the account's `daily_limit`. */
    static final ProblemCode DAILY_LIMIT_EXCEEDED = ProblemCode.conflict("daily_limit_exceeded");
    /** The account does not have that much available. */
    static final ProblemCode INSUFFICIENT_FUNDS = ProblemCode.conflict("insufficient_funds");
    /** The account's credit is used or held. */
    static final ProblemCode CREDIT_IN_USE = ProblemCode.conflict("credit_in_use");
    /** An account cannot be closed while money is held in it. */
    static final ProblemCode MONEY_HELD = ProblemCode.conflict("money_held");
    /** `hand_back` is not the account's balance. */
    static final ProblemCode BALANCE_DIFFERS = ProblemCode.conflict("balance_differs");
    /** `amount` is more than the hold. */
    static final ProblemCode EXCEEDS_HOLD = ProblemCode.conflict("exceeds_hold");
    /** The hold has already ended in another way. */
    static final ProblemCode HOLD_ENDED = ProblemCode.conflict("hold_ended");
    /** A top-up cannot be paid from an account. */
    static final ProblemCode TOP_UP_FROM_ACCOUNT = ProblemCode.conflict("top_up_from_account");

    private AccountProblems() {}
}
