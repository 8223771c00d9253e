package dev.payonce.gateway.core.instruction;

import java.util.Optional;
import java.util.Set;

/** The outside parties that instructions are sent to. */
public interface Counterparties {
    /** Makes one call, within the route's hard limit. Whatever goes wrong comes back as an outcome. */
    ProviderReport call(NextAction.Step step, Dispatch dispatch);

    Timing timing(Instruction instruction);

    /** Where a charge that never left can go instead, other than the channels already tried. */
    Optional<Route> standby(Instruction instruction, Set<Long> tried);
}
