package dev.payonce.gateway.core.instruction;

import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.core.instruction.Evidence.Source;
import dev.payonce.gateway.infra.value.Names;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides what evidence means. It is pure, so that every order of evidence can be tried against the promises. */
public final class Rules {
    private static final Duration CHARGE_OVERDUE = Duration.ofMinutes(10);
    private static final Duration TRANSFER_OVERDUE = Duration.ofMinutes(10);

    /** A refund to a card can take three working days. */
    private static final Duration REFUND_OVERDUE = Duration.ofDays(5);

    private Rules() {}

    /** For an instruction that is the only one of its business number. */
    public static Decision decide(Instruction before, Evidence evidence, Timing timing) {
        return decide(before, List.of(), evidence, timing);
    }

    /** {@code all} are the instructions of the same business number. */
    public static Decision decide(Instruction before, List<Instruction> all, Evidence evidence, Timing timing) {
        ProviderReport report = evidence.report();
        String disagreement = report.echo().disagreement(before);
        boolean moved = report.outcome() instanceof Outcome.Succeeded || report.outcome() instanceof Outcome.Bounced;
        boolean bound = disagreement == null && (report.echo().provesSuccess() || !moved);
        Outcome outcome = bound ? report.outcome() : new Outcome.Unknown("not bound to this instruction");
        if (evidence.source() == Source.OPERATOR
                && !moved
                && ManualResolution.mustWait(before, evidence.at(), timing)) {
            return new Decision(before, before, evidence, null);
        }

        Instruction after = switch (before.request()) {
            case InstructionRequest.Scan _, InstructionRequest.Order _ ->
                new ChargeRules(before, evidence, outcome, timing).next();
            case InstructionRequest.Refund _ ->
                before.with(new RepaymentRules(before, all).next(evidence, outcome, timing));
            case InstructionRequest.Transfer _ ->
                before.with(new TransferRules(before, evidence, outcome, timing).next());
            case InstructionRequest.Payout request ->
                before.with(new PayoutRules(before, request, evidence, outcome, timing).next());
        };
        Alert alert = disagreement != null
                ? alert(Alert.Kind.DISCREPANCY, after, evidence, disagreement)
                : concern(before, after, all, evidence, outcome);
        if (alert == null && overdue(after, evidence.at())) {
            alert = alert(Alert.Kind.OVERDUE, after, evidence, EvidenceLog.describe(outcome));
        }
        return new Decision(before, after, evidence, alert);
    }

    /** The call to make when the next action is due. A refund that the charge no longer has room for is only asked about. */
    public static NextAction.Step step(NextAction nextAction, Instruction instruction, List<Instruction> all) {
        return nextAction.step() == NextAction.Step.SEND && new RepaymentRules(instruction, all).exceedsCharge()
                ? NextAction.Step.QUERY
                : nextAction.step();
    }

    /** The number under which to send money back next, unless some try has paid already. */
    public static Optional<InstructionNo> nextReturn(Instruction instruction, List<Instruction> all) {
        return instruction.nextReturn().filter(_ -> !new RepaymentRules(instruction, all).exceedsCharge());
    }

    /** Once no try is left, the money stays owed to the payer until a person says that it was repaid. */
    private static boolean owedStill(Instruction instruction, List<Instruction> all) {
        return instruction.isFailedReturn()
                && instruction.nextReturn().isEmpty()
                && !new RepaymentRules(instruction, all).exceedsCharge();
    }

    /** Reversals and payouts have alerts of their own. */
    private static boolean overdue(Instruction instruction, Instant now) {
        Progress progress = instruction.progress();
        Duration waited = Duration.between(progress.since(), now);
        return progress.nextAction() != null
                && switch (instruction.request()) {
                    case InstructionRequest.Scan _, InstructionRequest.Order _ ->
                        (progress.state() == State.CLOSING || progress.charged())
                                && waited.compareTo(CHARGE_OVERDUE) > 0;
                    case InstructionRequest.Refund _ -> waited.compareTo(REFUND_OVERDUE) > 0;
                    case InstructionRequest.Transfer _ -> waited.compareTo(TRANSFER_OVERDUE) > 0;
                    case InstructionRequest.Payout _ -> false;
                };
    }

    private static @Nullable Alert concern(
            Instruction before, Instruction after, List<Instruction> all, Evidence evidence, Outcome outcome) {
        if (after.request() instanceof InstructionRequest.Transfer) {
            return TransferRules.concern(after, evidence, outcome);
        }
        if (after.request() instanceof InstructionRequest.Payout) {
            return PayoutRules.concern(before, after, evidence, outcome);
        }
        if (after.isRepayment()) {
            boolean open = after.state().isOpen();
            return switch (outcome) {
                case Outcome.Stuck(String code) when open -> alert(Alert.Kind.REFUND_STUCK, after, evidence, code);
                case Outcome.Rejected(String code) when open -> alert(Alert.Kind.REFUND_STUCK, after, evidence, code);
                case Outcome.Declined declined
                when before.state() != after.state() && owedStill(after, all) ->
                    alert(Alert.Kind.RETURN_FAILED, after, evidence, declined.code());
                case Outcome.Succeeded _
                when after.state() == State.FAILED ->
                    alert(
                            Alert.Kind.DISCREPANCY,
                            after,
                            evidence,
                            after.isReturn()
                                    ? "the payer has been repaid twice"
                                    : "a refund that had failed has succeeded");
                default -> null;
            };
        }
        boolean unseen =
                outcome instanceof Outcome.NotFound && !after.progress().charged();
        return evidence.source() == Source.REVERSAL && after.state() == State.REVERSING && !unseen
                ? alert(Alert.Kind.REVERSAL_FAILED, after, evidence, EvidenceLog.describe(outcome))
                : null;
    }

    static Alert alert(Alert.Kind kind, Instruction instruction, Evidence evidence, String detail) {
        return new Alert(
                instruction.no().merchant(),
                kind,
                instruction.reference() + "/" + instruction.no(),
                Names.of(evidence.source()) + ": " + detail,
                evidence.at());
    }

    /** When the money moved. Providers give whole seconds, so our own clock is the better one for fresh news. */
    static Instant movedAt(Instruction instruction, Evidence evidence, Outcome.Succeeded success) {
        Instant theirs = success.at();
        if (theirs == null || theirs.plusSeconds(1).isAfter(evidence.at())) {
            return evidence.at();
        }
        return Collections.max(List.of(theirs, instruction.recordedAt()));
    }
}
