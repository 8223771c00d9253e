package dev.payonce.gateway.core.instruction;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.infra.value.Fund;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The part of an instruction that evidence changes.
 *
 * @param since when the state was reached; only a query asked after this can overturn it
 * @param nextAction what to do next; always present while the state is open
 * @param charged whether any evidence has said that money moved
 * @param reason the provider's code for why it has not succeeded
 * @param action what the payer needs in order to pay, such as a QR code
 * @param funding how the payer paid, by the first evidence that said so
 */
public record Progress(
        State state,
        Instant since,
        @Nullable NextAction nextAction,
        boolean charged,
        @Nullable String providerRef,
        @Nullable String reason,
        Map<String, String> action,
        List<Fund> funding) {

    static Progress born(Instant now, NextAction first) {
        return new Progress(State.OPEN, now, first, false, null, null, Map.of(), List.of());
    }

    /** Enters a state, with nothing more to do unless {@link #then} says so. */
    Progress become(State next, Instant at) {
        return new Progress(next, at, null, charged, providerRef, reason, action, funding);
    }

    Progress then(NextAction.Step step, Instant at) {
        return new Progress(state, since, new NextAction(step, at), charged, providerRef, reason, action, funding);
    }

    Progress rest() {
        return become(state, since);
    }

    Progress chargedAs(String ref) {
        return new Progress(state, since, nextAction, true, ref, reason, action, funding);
    }

    Progress knownAs(@Nullable String ref) {
        return new Progress(state, since, nextAction, charged, ref, reason, action, funding);
    }

    /** The first reason stays: what follows it is usually only our own closing or reversing. */
    Progress because(String code) {
        return new Progress(
                state, since, nextAction, charged, providerRef, requireNonNullElse(reason, code), action, funding);
    }

    Progress withoutReason() {
        return new Progress(state, since, nextAction, charged, providerRef, null, action, funding);
    }

    Progress showing(Map<String, String> next) {
        return next.isEmpty()
                ? this
                : new Progress(state, since, nextAction, charged, providerRef, reason, next, funding);
    }

    Progress fundedBy(List<Fund> funds) {
        return funding.isEmpty()
                ? new Progress(state, since, nextAction, charged, providerRef, reason, action, funds)
                : this;
    }

    boolean awaits(NextAction.Step step) {
        return nextAction != null && nextAction.step() == step;
    }
}
