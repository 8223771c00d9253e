package dev.payonce.gateway.core.instruction;

import dev.payonce.gateway.core.alert.Alert;
import org.jspecify.annotations.Nullable;

/** What one piece of evidence does to an instruction, and what a person should be told of it. */
public record Decision(
        Instruction before,
        Instruction after,
        Evidence evidence,
        @Nullable Alert alert) {
    public boolean reached(State state) {
        return before.state() != state && after.state() == state;
    }
}
