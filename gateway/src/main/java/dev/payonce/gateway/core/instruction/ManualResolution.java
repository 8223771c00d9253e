package dev.payonce.gateway.core.instruction;

import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A person's word on how a refund or payout ended, for one that the provider will never end by a message.
 *
 * @param amount what the person saw, which must be the instruction's own
 * @param providerRef the provider's proof that the money moved, or null if it did not
 */
public record ManualResolution(
        InstructionNo no, long amount, @Nullable String providerRef, String by, String reason) {
    /** A charge cannot be ended by hand. */
    private static final ProblemCode NOT_BY_HAND = ProblemCode.conflict("not_by_hand");

    /** The refund, return or payout has ended the other way. */
    static final ProblemCode ALREADY_ENDED = ProblemCode.conflict("already_ended");

    /** It may be on its way to the provider just now. Check there again in a minute. */
    static final ProblemCode BEING_SENT = ProblemCode.conflict("being_sent");

    static final String BY_HAND = "ENDED_BY_HAND";

    private static final Set<InstructionKind> BY_HAND_KINDS =
            Set.of(InstructionKind.REFUND, InstructionKind.RETURN, InstructionKind.PAYOUT);

    public State ending() {
        return providerRef == null ? State.FAILED : State.SUCCEEDED;
    }

    /** @throws Refusal if it is not for a person to end this instruction so */
    Evidence on(Instruction instruction, Instant now) {
        if (!BY_HAND_KINDS.contains(instruction.kind())) {
            throw NOT_BY_HAND.refuse("Only a refund, a return or a payout can be ended by hand.");
        }
        Refusal.unlessSame("amount", instruction.amount().minor(), amount);
        Outcome outcome =
                providerRef == null ? new Outcome.Declined(BY_HAND) : new Outcome.Succeeded(providerRef, null);
        var echo = new ReportedTerms(no.value(), null, instruction.amount(), null);
        return new Evidence(
                Evidence.Source.OPERATOR,
                new ProviderReport(outcome, echo, Json.write(Map.of("by", by, "reason", reason))),
                now,
                now);
    }

    /**
     * Whether the instruction can still take this word. A return that has failed can, if it was repaid after all.
     *
     * @throws Refusal if another try has returned the money
     */
    boolean changes(Instruction instruction, List<Instruction> all) {
        boolean repaid = ending() == State.SUCCEEDED && instruction.state() != State.SUCCEEDED;
        if (repaid && new RepaymentRules(instruction, all).returnedByAnother()) {
            throw ALREADY_ENDED.refuse("Another try has already returned this money.");
        }
        return instruction.state().isOpen() || (repaid && instruction.isFailedReturn());
    }

    /** While a send may be under way, what the person saw at the provider may already be out of date. */
    static boolean mustWait(Instruction instruction, Instant now, Timing timing) {
        NextAction nextAction = instruction.progress().nextAction();
        return now.isBefore(instruction.recordedAt().plus(timing.hardLimit()))
                || (nextAction != null && nextAction.step() == NextAction.Step.SEND && !now.isBefore(nextAction.at()));
    }
}
