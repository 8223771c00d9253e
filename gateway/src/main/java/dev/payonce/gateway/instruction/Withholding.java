package dev.payonce.gateway.instruction;

import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Gives {@code instead} in place of sending an instruction that is {@code withheld}. Every other call goes out. */
public record Withholding(Counterparties outside, Predicate<Instruction> withheld, Report instead)
        implements Counterparties {
    @Override
    public Report call(Look.Step step, Dispatch dispatch) {
        return step == Look.Step.SEND && withheld.test(dispatch.instruction()) ? instead : outside.call(step, dispatch);
    }

    @Override
    public Timing timing(Instruction instruction) {
        return outside.timing(instruction);
    }

    @Override
    public Optional<Route> standby(Instruction instruction, Set<Long> tried) {
        return outside.standby(instruction, tried);
    }
}
