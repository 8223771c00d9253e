package dev.payonce.gateway.storedvalue.transfer;

import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.State;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A transfer as the API and webhooks show it. {@code peerId} is the peer's own id for it. */
public record TransferView(
        String transferNo,
        Transfer.Status status,
        @Nullable Stage stage,
        String fromAccount,
        String toAccount,
        @Nullable String toPeer,
        long amount,
        String currency,
        @Nullable String remark,
        @Nullable String number,
        @Nullable String peerId,
        @Nullable String failureCode,
        Instant acceptedAt,
        @Nullable Instant endedAt) {
    /** How far an accepted transfer has come. */
    public enum Stage {
        QUEUED,
        PREPARING,
        SENDING,
        CANCELLING
    }

    public static TransferView of(Transfer transfer) {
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
                terms.amount().currency().getCurrencyCode(),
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
