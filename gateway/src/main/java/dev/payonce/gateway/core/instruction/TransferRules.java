package dev.payonce.gateway.core.instruction;

import static dev.payonce.gateway.core.instruction.NextAction.Step.CLOSE;
import static dev.payonce.gateway.core.instruction.NextAction.Step.QUERY;
import static dev.payonce.gateway.core.instruction.NextAction.Step.SEND;

import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.core.instruction.Evidence.Source;
import dev.payonce.gateway.infra.value.Names;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Every transition of a transfer to another bank. A send is a prepare until the peer has given its id, and from then on
 * the money itself. Only the peer ends a transfer: neither time nor silence does.
 */
record TransferRules(Instruction transfer, Evidence evidence, Outcome outcome, Timing timing) {
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);

    Progress next() {
        Progress progress = transfer.progress();
        if (!progress.state().isOpen()) {
            return progress;
        }
        return switch (outcome) {
            case Outcome.Succeeded success ->
                progress.chargedAs(success.providerRef()).become(State.SUCCEEDED, now());
            case Outcome.Declined declined -> progress.because(declined.code()).become(State.FAILED, now());
            default -> progress.state() == State.OPEN ? open(progress) : cancelling(progress);
        };
    }

    private Progress open(Progress progress) {
        boolean prepared = progress.providerRef() != null;
        return switch (outcome) {
            case Outcome.Withdrawn _ -> progress.become(State.CLOSING, now()).then(CLOSE, now());
            case Outcome.Prepared(String id)
            when !prepared || from(Source.QUERY) -> progress.knownAs(id).then(SEND, now());
            // The peer has been sent the money, and is not done with it.
            case Outcome.Prepared(String id) -> progress.knownAs(id).then(QUERY, later());
            // The peer keeps one record a number, so preparing again is safe whatever became of the first.
            case Outcome.NotFound _ -> progress.knownAs(null).then(SEND, later());
            default -> progress.then(prepared ? QUERY : SEND, later());
        };
    }

    /** Once a cancel is recorded, nothing else is sent. A message that was already out may still get there first. */
    private Progress cancelling(Progress progress) {
        return from(Source.CLOSE) ? progress.then(CLOSE, later()) : progress;
    }

    /** A peer that contradicts an ending changes nothing, and a person is told. */
    static @Nullable Alert concern(Instruction after, Evidence evidence, Outcome outcome) {
        boolean contradicted = after.state() == State.FAILED
                ? outcome instanceof Outcome.Succeeded
                : outcome instanceof Outcome.Declined;
        return contradicted
                ? Rules.alert(
                        Alert.Kind.DISCREPANCY,
                        after,
                        evidence,
                        "a transfer that had %s is reported as %s"
                                .formatted(Names.of(after.state()), EvidenceLog.describe(outcome)))
                : null;
    }

    private Instant later() {
        return timing.backOff(transfer, now(), 10, LONGEST_PAUSE);
    }

    private boolean from(Source source) {
        return evidence.source() == source;
    }

    private Instant now() {
        return evidence.at();
    }
}
