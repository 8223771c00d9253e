package dev.payonce.gateway.storedvalue.account;

import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Refusal;

/** Why an account may not be drawn on. In lower case, each is a code in the API. */
public enum Decline {
    CURRENCY_MISMATCH("The account is in another currency."),
    ACCOUNT_CLOSED("The account is closed."),
    ACCOUNT_FROZEN("The account is frozen."),
    ACCOUNT_OVERDUE("The account is frozen until its overdue credit is repaid."),
    PAYMENT_LIMIT_EXCEEDED("The amount is above the account's limit for one payment."),
    DAILY_LIMIT_EXCEEDED("The amount would take the account past its limit for the day."),
    INSUFFICIENT_FUNDS("The account does not have that much available.");

    private final String message;

    Decline(String message) {
        this.message = message;
    }

    public String code() {
        return Names.of(this);
    }

    public Refusal refusal() {
        return Refusal.conflict(code(), message);
    }
}
