package dev.payonce.sandbox.wire;

import dev.payonce.sandbox.books.Account;
import dev.payonce.sandbox.books.Operation;
import dev.payonce.sandbox.books.Payout;
import dev.payonce.sandbox.books.Trade;
import dev.payonce.sandbox.script.Cue;
import dev.payonce.sandbox.script.Fault;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** One call whose signature has been verified, in its provider's own terms. */
public interface Exchange {
    Account account();

    Operation operation();

    /** The pay code that the call carries, if any. */
    @Nullable
    String payCode();

    /** The trade that the call names, if it exists. */
    Optional<Trade> trade();

    /** The payout that the call names, if it exists. */
    Optional<Payout> payout();

    /**
     * Does what the call asks.
     *
     * @throws Rejection if the provider would not
     */
    ObjectNode perform(Cue cue);

    /** The provider's error for this fault. */
    Rejection rejection(Fault fault);

    /** The answer on the wire, signed; the fault may alter its content or its signature. */
    Reply reply(ObjectNode answer, Fault fault);
}
