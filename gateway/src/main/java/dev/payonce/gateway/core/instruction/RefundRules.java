package dev.payonce.gateway.core.instruction;

import static dev.payonce.gateway.core.instruction.NextAction.Step.QUERY;
import static dev.payonce.gateway.core.instruction.NextAction.Step.SEND;

import dev.payonce.gateway.core.instruction.Evidence.Source;
import java.time.Duration;
import java.time.Instant;

/** Every transition of a refund. It is followed, and sent again under its own number, until the provider ends it. */
record RefundRules(Instruction refund, Evidence evidence, Outcome outcome, Timing timing) {
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(30);

    Progress next() {
        Progress progress = refund.progress();
        if (!progress.state().isOpen()) {
            // A person is told of a failed refund that paid out after all. Its amount must not be refunded again.
            return outcome instanceof Outcome.Succeeded success && !progress.charged()
                    ? progress.chargedAs(success.providerRef())
                    : progress;
        }
        Instant now = evidence.at();
        Instant later = later();
        Source source = evidence.source();
        return switch (outcome) {
            case Outcome.Succeeded success ->
                progress.chargedAs(success.providerRef())
                        .become(State.SUCCEEDED, Rules.movedAt(refund, evidence, success));
            case Outcome.Declined declined -> progress.because(declined.code()).become(State.FAILED, now);
            case Outcome.Rejected(String code)
            when source == Source.ANSWER && sentOnlyOnce() ->
                progress.because(code).become(State.FAILED, now);
            case Outcome.Hinted _ when source != Source.QUERY -> progress.then(QUERY, now);
            case Outcome.NotFound _ when source == Source.QUERY -> progress.then(SEND, now.plus(timing.poll()));
            case Outcome.NotSent _ when source == Source.ANSWER -> progress.then(SEND, later);
            default -> source == Source.CALLBACK ? progress : progress.then(QUERY, later);
        };
    }

    Instant later() {
        return timing.backOff(refund, evidence.at(), 10, LONGEST_PAUSE);
    }

    /** A resend needs a query first, which would have moved the next action. A refused resend proves nothing. */
    boolean sentOnlyOnce() {
        return timing.firstAction(refund.request(), refund.recordedAt())
                .equals(refund.progress().nextAction());
    }
}
