package dev.payonce.gateway.storedvalue.account;

import dev.payonce.gateway.core.webhook.EventType;
import dev.payonce.gateway.core.webhook.Webhooks;
import dev.payonce.gateway.infra.database.Change;
import java.time.Instant;

/** Adds an account's webhook events to the changes that cause them. */
public record AccountEvents(Webhooks webhooks) {
    /** The merchant has frozen an account. */
    static final EventType<AccountView> FROZEN = new EventType<>("account.frozen");
    /** The merchant has lifted its freeze. */
    static final EventType<AccountView> UNFROZEN = new EventType<>("account.unfrozen");
    /** An account is closed. */
    static final EventType<AccountView> CLOSED = new EventType<>("account.closed");
    /** An account was topped up on the merchant's word. */
    static final EventType<TopUpView> TOPPED_UP = new EventType<>("top_up.succeeded");
    /** Money was handed back to a holder. */
    static final EventType<WithdrawalView> WITHDRAWN = new EventType<>("withdrawal.succeeded");
    /** A hold was captured. */
    static final EventType<Hold.View> HOLD_CAPTURED = new EventType<>("hold.captured");
    /** A hold was released. */
    static final EventType<Hold.View> HOLD_RELEASED = new EventType<>("hold.released");
    /** A hold has run out, and its money is available again. */
    static final EventType<Hold.View> HOLD_EXPIRED = new EventType<>("hold.expired");
    /** An account owes for a month. */
    static final EventType<CreditStatement.View> STATEMENT_ISSUED = new EventType<>("credit_statement.issued");
    /** A statement was not repaid in time, and its account is frozen until it is. */
    static final EventType<CreditStatement.View> STATEMENT_OVERDUE = new EventType<>("credit_statement.overdue");

    <T> Change announce(Change change, AccountId account, EventType<T> type, Instant now, T data) {
        webhooks.emit(change, type.of(account.merchant(), "account#" + account.accountNo(), now, data));
        return change;
    }
}
