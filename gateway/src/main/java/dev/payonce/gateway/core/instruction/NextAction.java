package dev.payonce.gateway.core.instruction;

import java.time.Instant;

/** The next call to make about an instruction, and when. */
public record NextAction(Step step, Instant at) {
    public enum Step {
        SEND,
        QUERY,
        CLOSE,
        REVERSE
    }
}
