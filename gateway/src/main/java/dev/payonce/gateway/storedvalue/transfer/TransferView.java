package dev.payonce.gateway.storedvalue.transfer;

import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.State;
import dev.payonce.gateway.infra.schema.Amount;
import java.time.Instant;
import java.util.Currency;
import org.jspecify.annotations.Nullable;

/**
 * Money going from one account to another.
 *
 * @param transferNo Your own number for the transfer.
 * @param status `accepted`: the amount is held, and the outcome is not known yet. The other two are final.
 * @param stage How far it has come while it is `accepted`. Null after that.
 * @param fromAccount The account that the money leaves.
 * @param toAccount The account that the money goes to.
 * @param toPeer The bank that keeps `to_account`. Null if it is this one.
 * @param amount How much is moved, in minor units.
 * @param currency The currency of both accounts.
 * @param remark The text that you gave for the payee.
 * @param number The number that the peer knows it by. Null within this bank.
 * @param peerId The peer's own id for it, once the peer has given one.
 * @param failureCode Why it failed, such as `insufficient_funds`, `payee_unknown`, `exposure_limit` or `cancelled`.
 * @param acceptedAt When the gateway recorded it.
 * @param endedAt When it succeeded or failed.
 */
record TransferView(
        String transferNo,
        Transfer.Status status,
        @Nullable Stage stage,
        String fromAccount,
        String toAccount,
        @Nullable String toPeer,
        @Amount long amount,
        Currency currency,
        @Nullable String remark,
        @Nullable String number,
        @Nullable String peerId,
        @Nullable String failureCode,
        Instant acceptedAt,
        @Nullable Instant endedAt) {
    /** How far an accepted transfer has come. */
    enum Stage {
        QUEUED,
        PREPARING,
        SENDING,
        CANCELLING
    }

    static TransferView of(Transfer transfer) {
        TransferTerms terms = transfer.terms();
        Instruction instruction = transfer.instruction();
        Transfer.Ending ending = transfer.ending();
        return new TransferView(
                transfer.id().transferNo(),
                transfer.status(),
                ending == null ? stage(instruction) : null,
                terms.fromAccount(),
                terms.toAccount(),
                transfer.peerNo(),
                terms.amount().minor(),
                terms.amount().currency(),
                terms.remark(),
                transfer.number() == null ? null : transfer.number().value(),
                instruction == null ? null : instruction.progress().providerRef(),
                ending == null ? null : ending.failureCode(),
                transfer.acceptedAt(),
                ending == null ? null : ending.at());
    }

    private static Stage stage(@Nullable Instruction instruction) {
        if (instruction == null) {
            return Stage.QUEUED;
        }
        if (instruction.state() == State.CLOSING) {
            return Stage.CANCELLING;
        }
        return instruction.progress().providerRef() == null ? Stage.PREPARING : Stage.SENDING;
    }
}
