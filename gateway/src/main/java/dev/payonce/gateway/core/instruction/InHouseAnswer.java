package dev.payonce.gateway.core.instruction;

import dev.payonce.gateway.infra.database.Change;
import java.util.function.Consumer;

/**
 * The word of a counterparty that lives in our own database. It is true only once its rows are committed, so it is
 * committed with the decision that it leads to, and is never unknown.
 *
 * @param rows adds the counterparty's side. If the reading behind it is stale, the change must lose its race
 */
public record InHouseAnswer(ProviderReport report, Consumer<Change> rows) {
    /** An answer that moves nothing. */
    public static InHouseAnswer of(Outcome outcome) {
        return new InHouseAnswer(ProviderReport.of(outcome), _ -> {});
    }
}
