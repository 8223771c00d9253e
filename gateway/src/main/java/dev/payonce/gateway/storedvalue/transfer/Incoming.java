package dev.payonce.gateway.storedvalue.transfer;

import dev.payonce.gateway.core.instruction.InstructionNo;
import dev.payonce.gateway.infra.schema.Amount;
import dev.payonce.gateway.infra.schema.SchemaName;
import dev.payonce.gateway.infra.schema.Values;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.storedvalue.account.AccountId;
import java.time.Instant;
import java.util.Currency;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A transfer at the bank that receives it, with every transition. They are pure, and each starts from the stored state,
 * so the order and the number of the messages do not matter.
 *
 * @param id ours
 * @param number the peer's
 * @param code why it was refused
 */
public record Incoming(
        PeerId peer,
        String id,
        String number,
        TransferTerms terms,
        State state,
        @Nullable String code,
        Instant recordedAt,
        @Nullable Instant endedAt) {
    /** The last three are final. */
    public enum State {
        /** Nothing is stored. */
        UNKNOWN,
        PREPARED,
        CREDITED,
        REFUSED,
        CANCELLED
    }

    /**
     * A transfer that a peer has sent.
     *
     * @param id This bank's id for the incoming transfer.
     * @param state `prepared` waits for the peer to send the money. The other three are final.
     * @param fromPeer The peer that sent it.
     * @param number The peer's own number for it.
     * @param fromAccount The payer's account at the peer.
     * @param toAccount The payee's account at this bank.
     * @param amount How much is sent, in minor units.
     * @param currency The currency that the peer stated.
     * @param remark The payer's text for the payee.
     * @param code Why it was refused, such as `payee_unknown`.
     * @param recordedAt When this bank first heard of it.
     * @param endedAt When it was credited, refused or cancelled.
     */
    @SchemaName("IncomingTransfer")
    record View(
            String id,

            @Values({"prepared", "credited", "refused", "cancelled"})
            State state,

            String fromPeer,
            String number,
            String fromAccount,
            String toAccount,
            @Amount long amount,
            Currency currency,
            @Nullable String remark,
            @Nullable String code,
            Instant recordedAt,
            @Nullable Instant endedAt) {}

    static Incoming unknown(PeerId peer, Message.OfTransfer message, Instant now) {
        String id = InstructionNo.forIncoming(peer.merchant(), now).value();
        return new Incoming(peer, id, message.number(), message.terms(), State.UNKNOWN, null, now, null);
    }

    /** @param obstacle why the money could not be taken now; asked only if the message hangs on that */
    Incoming after(Message.Type message, Supplier<Optional<Failure>> obstacle, Instant now) {
        return switch (state) {
            case UNKNOWN ->
                switch (message) {
                    case PREPARE ->
                        obstacle.get().map(why -> refused(why, now)).orElse(become(State.PREPARED, null, null));
                    case CANCEL -> become(State.CANCELLED, null, now);
                    case COMMIT, QUERY, STATEMENT -> this;
                };
            case PREPARED ->
                switch (message) {
                    case COMMIT ->
                        obstacle.get().map(why -> refused(why, now)).orElse(become(State.CREDITED, null, now));
                    case CANCEL -> become(State.CANCELLED, null, now);
                    case PREPARE, QUERY, STATEMENT -> this;
                };
            case CREDITED, REFUSED, CANCELLED -> this;
        };
    }

    Incoming refused(Failure why, Instant now) {
        return become(State.REFUSED, why.code(), now);
    }

    private Incoming become(State next, @Nullable String why, @Nullable Instant at) {
        return new Incoming(peer, id, number, terms, next, why, recordedAt, at);
    }

    AccountId payee() {
        return new AccountId(peer.merchant(), terms.toAccount());
    }

    PeerAnswer standing() {
        Money amount = terms.amount();
        return new PeerAnswer(
                number,
                state,
                state == State.UNKNOWN ? null : id,
                amount.minor(),
                amount.currency().getCurrencyCode(),
                code);
    }

    View view() {
        Money amount = terms.amount();
        return new View(
                id,
                state,
                peer.peerNo(),
                number,
                terms.fromAccount(),
                terms.toAccount(),
                amount.minor(),
                amount.currency(),
                terms.remark(),
                code,
                recordedAt,
                endedAt);
    }
}
