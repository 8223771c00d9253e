package dev.payonce.gateway.storedvalue.account;

import dev.payonce.gateway.core.ledger.Entry;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Tokens;
import java.time.Instant;

/** Movements that belong to no record, at any time that a test likes. */
final class Moves {
    private Moves() {}

    static BalanceChange credit(AccountId id, long amount, Instant at) {
        return BalanceChange.credit(id, entry(id, Entry.Kind.TOP_UP, amount, at), "test");
    }

    static BalanceChange take(AccountId id, DebitKind draw, long amount, Instant at) {
        return BalanceChange.take(id, draw, entry(id, Entry.Kind.CAPTURE, amount, at), "test");
    }

    static Entry entry(AccountId id, Entry.Kind kind, long amount, Instant at) {
        return id.entry(kind, "test/" + Tokens.random(12), Money.fen(amount), at);
    }
}
