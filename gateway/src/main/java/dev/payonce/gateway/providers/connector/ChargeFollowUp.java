package dev.payonce.gateway.providers.connector;

import dev.payonce.gateway.core.instruction.Dispatch;
import dev.payonce.gateway.core.instruction.Outcome;
import dev.payonce.gateway.core.instruction.ProviderReport;
import java.io.IOException;

/** A connector that can follow up an open charge. */
public interface ChargeFollowUp {
    ProviderReport queryCharge(Dispatch dispatch) throws IOException;

    /** Stops an order from being paid, and never moves money. {@link Outcome.NotFound} if nothing could be stopped. */
    ProviderReport close(Dispatch dispatch) throws IOException;
}
