package dev.payonce.gateway.storedvalue.account;

import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;

/** Why an account may not be drawn on. In lower case, each is a code in the API. */
public enum Decline {
    CURRENCY_MISMATCH(AccountProblems.CURRENCY_MISMATCH, "The account is in another currency."),
    ACCOUNT_CLOSED(AccountProblems.ACCOUNT_CLOSED, "The account is closed."),
    ACCOUNT_FROZEN(AccountProblems.ACCOUNT_FROZEN, "The account is frozen."),
    ACCOUNT_OVERDUE(AccountProblems.ACCOUNT_OVERDUE, "The account is frozen until its overdue credit is repaid."),
    PAYMENT_LIMIT_EXCEEDED(
            AccountProblems.PAYMENT_LIMIT_EXCEEDED, "The amount is above the account's limit for one payment."),
    DAILY_LIMIT_EXCEEDED(
            AccountProblems.DAILY_LIMIT_EXCEEDED, "The amount would take the account past its limit for the day."),
    INSUFFICIENT_FUNDS(AccountProblems.INSUFFICIENT_FUNDS, "The account does not have that much available.");

    @SuppressWarnings("ImmutableEnumChecker") // It is a record of an enum and a string.
    private final ProblemCode problem;

    private final String message;

    Decline(ProblemCode problem, String message) {
        this.problem = problem;
        this.message = message;
    }

    public String code() {
        return problem.code();
    }

    public Refusal refusal() {
        return problem.refuse(message);
    }
}
