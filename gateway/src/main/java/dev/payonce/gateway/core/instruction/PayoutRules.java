package dev.payonce.gateway.core.instruction;

import static dev.payonce.gateway.core.instruction.NextAction.Step.QUERY;
import static dev.payonce.gateway.core.instruction.NextAction.Step.SEND;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.core.instruction.Evidence.Source;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How a payout differs from a refund: only a query or a person can fail it, the recipient may have to confirm it, and it can bounce
 * after its success. Everything else is left to {@link RefundRules}.
 */
record PayoutRules(
        Instruction payout, InstructionRequest.Payout request, Evidence evidence, Outcome outcome, Timing timing) {
    /** Well inside the 30 days for which WeChat Pay's query knows a number. After this a payout is only queried. */
    private static final Duration RESEND_WINDOW = Duration.ofDays(7);

    /** Nobody waits for a bounce, and a day's payouts would otherwise each be queried seven times in their first minute. */
    private static final int POLLS_IN_SHORTEST_BOUNCE_PAUSE = 20;

    private static final Duration LONGEST_BOUNCE_PAUSE = Duration.ofHours(6);
    private static final Duration OVERDUE = Duration.ofHours(1);

    /** A recipient has a day to confirm. */
    private static final Duration CONFIRMATION_OVERDUE = Duration.ofHours(25);

    Progress next() {
        Progress progress = payout.progress();
        boolean succeeded = progress.state() == State.SUCCEEDED;
        if (!succeeded && !progress.state().isOpen()) {
            return progress;
        }
        if (outcome instanceof Outcome.Bounced(String providerRef)) {
            return progress.chargedAs(providerRef).become(State.REVERSED, evidence.at());
        }
        if (succeeded) {
            return queried() ? watchForBounce(progress) : progress;
        }
        Progress next = whileOpen(progress);
        boolean tooOld = evidence.at().isAfter(payout.recordedAt().plus(RESEND_WINDOW));
        return next.awaits(SEND) && tooOld ? askLater(next) : next;
    }

    /** While a payout is open, it has a reason only if its one send was refused. It is then never sent again. */
    private Progress whileOpen(Progress progress) {
        var asRefund = new RefundRules(payout, evidence, outcome, timing);
        boolean refused = progress.reason() != null;
        return switch (outcome) {
            case Outcome.Succeeded _ -> watchForBounce(asRefund.next().withoutReason());
            case Outcome.Declined _
            when !queried() && evidence.source() != Source.OPERATOR ->
                progress.then(QUERY, evidence.at().plus(timing.poll()));
            case Outcome.Rejected(String code)
            when evidence.source() == Source.ANSWER && asRefund.sentOnlyOnce() ->
                askLater(progress.because(code).become(State.OPEN, evidence.at()));
            case Outcome.NotFound _
            when refused ->
                queried() && !evidence.askedAt().isBefore(progress.since())
                        ? progress.become(State.FAILED, evidence.at())
                        : askLater(progress);
            case Outcome.Waiting(Map<String, String> action) ->
                asRefund.next().withoutReason().showing(action);
            // The provider has it, and only the answer to a send carries what the recipient needs to confirm it.
            case Outcome.Hinted _ when queried() -> progress.withoutReason().then(SEND, asRefund.later());
            case Outcome.NotSent _ when refused -> askLater(progress);
            default -> asRefund.next();
        };
    }

    private Progress askLater(Progress progress) {
        return progress.then(QUERY, new RefundRules(payout, evidence, outcome, timing).later());
    }

    /** The last query is one that is made after the window, so no bounce inside it is missed. */
    private Progress watchForBounce(Progress progress) {
        Instant end = progress.since().plus(request.bounceWindow());
        if (!request.bounceWindow().isPositive() || !evidence.askedAt().isBefore(end)) {
            return progress.rest();
        }
        Instant soonest = evidence.at().plus(timing.poll().multipliedBy(POLLS_IN_SHORTEST_BOUNCE_PAUSE));
        Instant byAge = timing.backOff(payout, evidence.at(), 1, LONGEST_BOUNCE_PAUSE);
        return progress.then(QUERY, Collections.max(List.of(soonest, byAge)));
    }

    private boolean queried() {
        return evidence.source() == Source.QUERY;
    }

    static @Nullable Alert concern(Instruction before, Instruction after, Evidence evidence, Outcome outcome) {
        String heard = EvidenceLog.describe(outcome);
        return switch (after.state()) {
            case REVERSED ->
                before.state() == State.REVERSED
                        ? null
                        : Rules.alert(Alert.Kind.PAYOUT_RETURNED, after, evidence, heard);
            case SUCCEEDED ->
                outcome instanceof Outcome.Declined
                        ? Rules.alert(
                                Alert.Kind.DISCREPANCY, after, evidence, "a payout that had succeeded is " + heard)
                        : null;
            case FAILED -> {
                if (before.state() != State.FAILED) {
                    yield Rules.alert(
                            Alert.Kind.PAYOUT_FAILED,
                            after,
                            evidence,
                            requireNonNullElse(after.progress().reason(), heard));
                }
                yield outcome instanceof Outcome.Succeeded
                        ? Rules.alert(Alert.Kind.DISCREPANCY, after, evidence, "a payout that had failed has succeeded")
                        : null;
            }
            default ->
                stuck(after, evidence, outcome) ? Rules.alert(Alert.Kind.PAYOUT_STUCK, after, evidence, heard) : null;
        };
    }

    private static boolean stuck(Instruction open, Evidence evidence, Outcome outcome) {
        Duration patience = open.progress().action().isEmpty() ? OVERDUE : CONFIRMATION_OVERDUE;
        return outcome instanceof Outcome.Stuck
                || (outcome instanceof Outcome.Rejected && open.progress().reason() == null)
                || evidence.at().isAfter(open.recordedAt().plus(patience));
    }
}
