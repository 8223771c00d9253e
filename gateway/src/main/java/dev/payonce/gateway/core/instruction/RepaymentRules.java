package dev.payonce.gateway.core.instruction;

import java.util.List;
import java.util.stream.Stream;

/**
 * What a refund or return must allow for in the others of its charge: one that had failed may turn out to have paid.
 * Everything else is left to {@link RefundRules}.
 *
 * @param all the instructions of the payment
 */
record RepaymentRules(Instruction refund, List<Instruction> all) {
    static final String ALREADY_REPAID = "ALREADY_REPAID";

    Progress next(Evidence evidence, Outcome outcome, Timing timing) {
        if (outcome instanceof Outcome.Succeeded success && refund.isReturn() && refund.state() != State.SUCCEEDED) {
            return returned(evidence, success);
        }
        var alone = new RefundRules(refund, evidence, outcome, timing);
        Progress next = alone.next();
        if (!next.awaits(NextAction.Step.SEND) || !exceedsCharge()) {
            return next;
        }
        if (!(outcome instanceof Outcome.NotFound) || evidence.source() != Evidence.Source.QUERY) {
            return next.then(NextAction.Step.QUERY, alone.later());
        }
        // A send may still be on its way, so it takes a second "not found". The send that falls due then is made a
        // query.
        NextAction nextAction = refund.progress().nextAction();
        return nextAction != null
                        && nextAction.step() == NextAction.Step.SEND
                        && !evidence.askedAt().isBefore(nextAction.at())
                ? next.because(ALREADY_REPAID).become(State.FAILED, evidence.at())
                : next.then(NextAction.Step.SEND, evidence.at().plus(timing.hardLimit()));
    }

    /** The first try that is known to have paid is the return, even if it had failed. A second is put to a person. */
    private Progress returned(Evidence evidence, Outcome.Succeeded success) {
        Progress paid = refund.progress().chargedAs(success.providerRef());
        if (!returnedByAnother()) {
            return paid.withoutReason().become(State.SUCCEEDED, Rules.movedAt(refund, evidence, success));
        }
        return paid.state().isOpen() ? paid.because(ALREADY_REPAID).become(State.FAILED, evidence.at()) : paid;
    }

    boolean returnedByAnother() {
        return refund.isReturn() && others().anyMatch(other -> other.state() == State.SUCCEEDED);
    }

    /** Whether sending this one would give back more than was charged, with what the others are known to have paid. */
    boolean exceedsCharge() {
        long repaid = others().filter(other -> other.progress().charged())
                .mapToLong(other -> other.amount().minor())
                .sum();
        return all.stream()
                .anyMatch(charge -> repays(refund, charge.no())
                        && repaid + refund.amount().minor() > charge.amount().minor());
    }

    private Stream<Instruction> others() {
        return all.stream()
                .filter(other -> !other.no().equals(refund.no())
                        && other.request() instanceof InstructionRequest.Refund request
                        && repays(refund, request.charge()));
    }

    private static boolean repays(Instruction instruction, InstructionNo charge) {
        return instruction.request() instanceof InstructionRequest.Refund request
                && request.charge().equals(charge);
    }
}
