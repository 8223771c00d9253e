package dev.payonce.gateway.acquiring.payout;

import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.State;
import dev.payonce.gateway.core.ledger.Entry;
import dev.payonce.gateway.infra.value.Recipient;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A payout as it stands. It has one instruction for life: paying again after a failure is another payout.
 *
 * @param succeededAt when the money reached the recipient, if that was seen; it stays after a bounce
 */
public record Payout(
        PayoutId id,
        int version,
        PayoutSource funding,
        Recipient recipient,
        String remark,
        Instruction instruction,
        @Nullable Instant succeededAt) {

    /** {@code FAILED} and {@code RETURNED} are final. A payout that bounces fast may never be seen to succeed. */
    public enum Status {
        ACCEPTED,
        SUCCEEDED,
        FAILED,
        RETURNED
    }

    public Status status() {
        return switch (instruction.state()) {
            case OPEN -> Status.ACCEPTED;
            case SUCCEEDED -> Status.SUCCEEDED;
            case FAILED -> Status.FAILED;
            case REVERSED -> Status.RETURNED;
            case CLOSING, REVERSING, STRAY ->
                throw new IllegalStateException("Only a charge is " + instruction.state());
        };
    }

    boolean ended() {
        return status() != Status.ACCEPTED;
    }

    Payout next(Instruction changed) {
        Instant at = changed.state() == State.SUCCEEDED ? changed.progress().since() : succeededAt;
        return new Payout(id, version + 1, funding, recipient, remark, changed, at);
    }

    /** What the step from {@code before} to this posts. */
    List<Entry.Kind> postingsSince(Payout before) {
        if (status() == before.status()) {
            return List.of();
        }
        return switch (status()) {
            case ACCEPTED -> List.of();
            case SUCCEEDED -> List.of(Entry.Kind.PAYOUT);
            case FAILED -> List.of(funding.released);
            case RETURNED -> before.ended() ? List.of(funding.returned) : List.of(Entry.Kind.PAYOUT, funding.returned);
        };
    }
}
