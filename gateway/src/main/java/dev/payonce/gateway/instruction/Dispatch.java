package dev.payonce.gateway.instruction;

import dev.payonce.gateway.value.PayCode;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a connector needs for one call about an instruction.
 *
 * @param subject what the payer sees that they are paying for
 * @param charge the charge that a refund gives back
 * @param payCode present only for the one send of a pay code
 */
public record Dispatch(
        Instruction instruction,
        String subject,
        @Nullable Instruction charge,
        @Nullable PayCode payCode) {
    Dispatch with(@Nullable PayCode code) {
        return new Dispatch(instruction, subject, charge, code);
    }
}
