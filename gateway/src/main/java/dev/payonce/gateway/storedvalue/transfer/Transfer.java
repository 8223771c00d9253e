package dev.payonce.gateway.storedvalue.transfer;

import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionNo;
import dev.payonce.gateway.core.instruction.Progress;
import dev.payonce.gateway.core.instruction.State;
import dev.payonce.gateway.storedvalue.account.AccountId;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A transfer as it stands. While it is accepted, its amount is held.
 *
 * @param number what the peer knows it by
 * @param instruction present once the peer may have heard of it
 * @param ending null while it is accepted
 */
public record Transfer(
        TransferId id,
        int version,
        TransferTerms terms,
        @Nullable String peerNo,
        @Nullable InstructionNo number,
        Instant acceptedAt,
        @Nullable Instruction instruction,
        @Nullable Ending ending) {
    /** {@code SUCCEEDED} and {@code FAILED} are final. */
    public enum Status {
        ACCEPTED,
        SUCCEEDED,
        FAILED
    }

    /** With no {@code failureCode}, the money moved. */
    public record Ending(@Nullable String failureCode, Instant at) {}

    static Transfer accepted(TransferId id, TransferTerms terms, @Nullable String peerNo, Instant now) {
        InstructionNo number = peerNo == null ? null : InstructionNo.forTransfer(id.merchant(), now);
        return new Transfer(id, 1, terms, peerNo, number, now, null, null);
    }

    public Status status() {
        if (ending == null) {
            return Status.ACCEPTED;
        }
        return ending.failureCode() == null ? Status.SUCCEEDED : Status.FAILED;
    }

    boolean ended() {
        return ending != null;
    }

    boolean awaitsTurn() {
        return ending == null && instruction == null;
    }

    /** Whether a prepare or the money itself may still be sent. One transfer of an account at most has the turn. */
    boolean hasTurn() {
        return instruction != null && instruction.state() == State.OPEN;
    }

    AccountId payer() {
        return new AccountId(id.merchant(), terms.fromAccount());
    }

    /** Only for a transfer within this bank. */
    AccountId payee() {
        return new AccountId(id.merchant(), terms.toAccount());
    }

    /** The end of a transfer that no peer has heard of. */
    Transfer end(@Nullable String failureCode, Instant now) {
        return new Transfer(id, version + 1, terms, peerNo, number, acceptedAt, null, new Ending(failureCode, now));
    }

    /** A transfer to a peer ends when its instruction does, and in no other way. */
    Transfer next(Instruction changed) {
        Progress progress = changed.progress();
        Ending reached = changed.state().isOpen() ? null : new Ending(progress.reason(), progress.since());
        return new Transfer(id, version + 1, terms, peerNo, number, acceptedAt, changed, reached);
    }
}
