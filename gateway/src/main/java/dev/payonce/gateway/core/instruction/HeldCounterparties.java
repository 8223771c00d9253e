package dev.payonce.gateway.core.instruction;

import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Gives {@code instead} in place of sending an instruction that is {@code withheld}. Every other call goes out. */
public record HeldCounterparties(Counterparties outside, Predicate<Instruction> withheld, ProviderReport instead)
        implements Counterparties {
    @Override
    public ProviderReport call(NextAction.Step step, Dispatch dispatch) {
        return step == NextAction.Step.SEND && withheld.test(dispatch.instruction())
                ? instead
                : outside.call(step, dispatch);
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
