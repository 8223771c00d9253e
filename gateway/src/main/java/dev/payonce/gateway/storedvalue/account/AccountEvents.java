package dev.payonce.gateway.storedvalue.account;

import dev.payonce.gateway.core.webhook.Event;
import dev.payonce.gateway.core.webhook.Webhooks;
import dev.payonce.gateway.infra.database.Change;
import java.time.Instant;

/** Adds an account's webhook events to the changes that cause them. */
record AccountEvents(Webhooks webhooks) {
    Change announce(Change change, AccountId account, String type, Instant now, Object data) {
        webhooks.emit(change, Event.of(account.merchant(), type, "account#" + account.accountNo(), now, data));
        return change;
    }
}
