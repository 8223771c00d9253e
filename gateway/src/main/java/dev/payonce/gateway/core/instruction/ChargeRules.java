package dev.payonce.gateway.core.instruction;

import static dev.payonce.gateway.core.instruction.NextAction.Step.CLOSE;
import static dev.payonce.gateway.core.instruction.NextAction.Step.QUERY;
import static dev.payonce.gateway.core.instruction.NextAction.Step.REVERSE;
import static dev.payonce.gateway.core.instruction.NextAction.Step.SEND;

import dev.payonce.gateway.core.instruction.Evidence.Source;
import dev.payonce.gateway.core.instruction.Outcome.Declined;
import dev.payonce.gateway.core.instruction.Outcome.Hinted;
import dev.payonce.gateway.core.instruction.Outcome.NotFound;
import dev.payonce.gateway.core.instruction.Outcome.NotSent;
import dev.payonce.gateway.core.instruction.Outcome.Rejected;
import dev.payonce.gateway.core.instruction.Outcome.Succeeded;
import dev.payonce.gateway.core.instruction.Outcome.Waiting;
import dev.payonce.gateway.core.instruction.Outcome.Withdrawn;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/** Every transition of a charge, one method a state. */
record ChargeRules(Instruction charge, Evidence evidence, Outcome outcome, Timing timing) {
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);
    private static final Duration LONGEST_WATCH_PAUSE = Duration.ofMinutes(30);
    private static final Duration LONGEST_WATCH = Duration.ofDays(3);

    Instruction next() {
        if (outcome instanceof NotSent notSent && notSent.standby() != null && untouchedByProvider()) {
            return charge.with(notSent.standby());
        }
        Progress progress = outcome instanceof Succeeded success
                ? charge.progress().fundedBy(success.funding())
                : charge.progress();
        return charge.with(
                switch (progress.state()) {
                    case OPEN -> open(progress);
                    case CLOSING -> closing(progress);
                    case REVERSING -> reversing(progress);
                    case FAILED -> failed(progress);
                    case REVERSED -> reversed(progress);
                    case SUCCEEDED, STRAY -> progress;
                });
    }

    private Progress open(Progress progress) {
        return switch (outcome) {
            case Succeeded success -> succeed(progress, success);
            case Declined declined -> fail(progress, declined);
            case Rejected(String code) when untouchedByProvider() -> fail(progress, new Declined(code));
            case NotSent notSent
            when untouchedByProvider() ->
                fail(
                        progress,
                        new Declined(
                                notSent.cause().equals(NotSent.TOO_LATE) ? NotSent.TOO_LATE : "PROVIDER_UNREACHABLE"));
            case Withdrawn _ -> stop(progress.because("WITHDRAWN"));
            case Hinted hint
            when !from(Source.QUERY) ->
                (hint.refusal() == null ? progress : progress.because(hint.refusal())).then(QUERY, now());
            case Waiting(var action) -> keepAsking(progress.showing(action));
            default -> keepAsking(progress);
        };
    }

    private Progress keepAsking(Progress progress) {
        if (from(Source.CALLBACK)) {
            return progress;
        }
        boolean payable = charge.request() instanceof InstructionRequest.Scan
                || !progress.action().isEmpty();
        Instant deadline = charge.request() instanceof InstructionRequest.Order order && payable
                ? order.expiresAt()
                : charge.recordedAt().plus(timing.reverseAfter());
        // The provider is always asked once more before a charge that can be paid is stopped.
        if (!now().isBefore(deadline) && (from(Source.QUERY) || !payable)) {
            return stop(progress.because(
                    charge.request() instanceof InstructionRequest.Order && payable ? "EXPIRED" : "TIMED_OUT"));
        }
        return progress.then(payable ? QUERY : SEND, Collections.min(List.of(later(), deadline)));
    }

    private Progress stop(Progress progress) {
        return charge.request() instanceof InstructionRequest.Scan
                ? progress.become(State.REVERSING, now()).then(REVERSE, earliestReversal())
                : progress.become(State.CLOSING, now()).then(CLOSE, now());
    }

    private Progress closing(Progress progress) {
        return switch (outcome) {
            case Succeeded success -> succeed(progress, success);
            case Declined declined -> fail(progress, declined);
            case NotFound _ when from(Source.CLOSE) -> failAndWatch(progress);
            case Hinted _ when !from(Source.QUERY) -> progress.then(QUERY, now());
            default -> {
                if (from(Source.CLOSE)) {
                    yield progress.then(QUERY, later());
                }
                yield from(Source.QUERY) && progress.awaits(QUERY) ? progress.then(CLOSE, later()) : progress;
            }
        };
    }

    private Progress reversing(Progress progress) {
        if (from(Source.REVERSAL)) {
            return switch (outcome) {
                case Declined _ -> progress.become(State.REVERSED, now());
                case NotFound _
                when !progress.charged() ->
                    now().isBefore(charge.recordedAt().plus(timing.giveUpAfter()))
                            ? progress.then(REVERSE, later())
                            : failAndWatch(progress);
                // The provider will not reverse it. If it holds the money, a refund must do that instead.
                case NotFound _, Rejected _, Hinted _ ->
                    progress.become(State.REVERSING, now()).then(QUERY, now());
                default -> progress.then(REVERSE, later());
            };
        }
        boolean afterRefusal = progress.awaits(QUERY) && freshQuery();
        return switch (outcome) {
            case Succeeded success when afterRefusal -> stray(progress, success);
            case Succeeded success -> progress.chargedAs(success.providerRef());
            case Declined _ when from(Source.BILL) -> progress.become(State.REVERSED, now());
            case Declined declined when afterRefusal -> fail(progress, declined);
            default -> afterRefusal ? progress.then(REVERSE, later()) : progress;
        };
    }

    private Progress failed(Progress progress) {
        if (outcome instanceof Succeeded success) {
            // A late message may be older than the failure. Money goes back only on the provider's present word.
            return freshQuery()
                    ? stray(progress, success)
                    : progress.chargedAs(success.providerRef()).then(QUERY, now());
        }
        if (from(Source.REVERSAL)) {
            return switch (outcome) {
                case Declined _ -> progress.become(State.REVERSED, now());
                case NotFound _, Rejected _, Hinted _ ->
                    progress.awaits(REVERSE) ? progress.then(QUERY, now()) : progress;
                default -> progress.awaits(REVERSE) ? watch(progress, REVERSE) : progress;
            };
        }
        if (outcome instanceof Hinted && from(Source.CALLBACK)) {
            return progress.then(QUERY, now());
        }
        if (!progress.awaits(QUERY) || !freshQuery()) {
            return progress;
        }
        return switch (outcome) {
            case Declined _ -> progress.rest();
            case Waiting _ when charge.request() instanceof InstructionRequest.Scan -> watch(progress, REVERSE);
            case NotFound _, Waiting _ when !progress.charged() && pastLastChance() -> progress.rest();
            default -> watch(progress, QUERY);
        };
    }

    /**
     * A confirmed reversal is doubted only on a bill's word, or when the charge's own answer comes after it. Only a
     * query asked after that can overturn it.
     */
    private Progress reversed(Progress progress) {
        if (outcome instanceof Succeeded success && (from(Source.BILL) || from(Source.ANSWER))) {
            return progress.chargedAs(success.providerRef())
                    .become(State.REVERSED, now())
                    .then(QUERY, now());
        }
        if (!progress.awaits(QUERY) || !freshQuery()) {
            return progress;
        }
        return switch (outcome) {
            case Succeeded success -> stray(progress, success);
            case Declined _, NotFound _, Waiting _ -> progress.rest();
            default -> watch(progress, QUERY);
        };
    }

    private Progress succeed(Progress progress, Succeeded success) {
        return progress.chargedAs(success.providerRef())
                .become(State.SUCCEEDED, Rules.movedAt(charge, evidence, success));
    }

    private Progress stray(Progress progress, Succeeded success) {
        return progress.chargedAs(success.providerRef()).become(State.STRAY, now());
    }

    private Progress fail(Progress progress, Declined declined) {
        Progress failed = progress.because(declined.code()).become(State.FAILED, now());
        return declined.reverseAnyway()
                        && charge.request() instanceof InstructionRequest.Scan
                        && progress.state() == State.OPEN
                ? failed.then(REVERSE, earliestReversal())
                : failed;
    }

    /** The provider had nothing to stop, so it cannot promise that nothing will come. */
    private Progress failAndWatch(Progress progress) {
        return watch(progress.become(State.FAILED, now()), QUERY);
    }

    private Progress watch(Progress progress, NextAction.Step step) {
        return progress.charged() || now().isBefore(lastChance().plus(LONGEST_WATCH))
                ? progress.then(step, timing.backOff(charge, now(), 2, LONGEST_WATCH_PAUSE))
                : progress.rest();
    }

    /** Whether this answer shows that the payer cannot have been charged: nobody else was given the means to. */
    private boolean untouchedByProvider() {
        return from(Source.ANSWER)
                && charge.state() == State.OPEN
                && charge.progress().action().isEmpty();
    }

    private boolean freshQuery() {
        return from(Source.QUERY)
                && !evidence.askedAt().isBefore(charge.progress().since());
    }

    private boolean pastLastChance() {
        return evidence.askedAt().isAfter(lastChance());
    }

    private Instant lastChance() {
        return (charge.request() instanceof InstructionRequest.Order order ? order.expiresAt() : charge.recordedAt())
                .plus(timing.linger());
    }

    private Instant earliestReversal() {
        return Collections.max(List.of(now(), charge.recordedAt().plus(timing.reverseNotBefore())));
    }

    private Instant later() {
        return timing.backOff(charge, now(), 10, LONGEST_PAUSE);
    }

    private boolean from(Source source) {
        return evidence.source() == source;
    }

    private Instant now() {
        return evidence.at();
    }
}
