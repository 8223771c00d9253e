package dev.payonce.sandbox.script;

import org.jspecify.annotations.Nullable;

/** A behaviour, with its delay if one was asked for. */
public record Payer(Behaviour behaviour, @Nullable Long afterMs) {
    public static final Payer PROMPT = new Payer(Behaviour.PAY, null);

    public Cue cue() {
        return Cue.of(behaviour.fault(), afterMs);
    }
}
