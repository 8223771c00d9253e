package dev.payonce.gateway.providers.connector;

import dev.payonce.gateway.core.instruction.Dispatch;
import dev.payonce.gateway.core.instruction.ProviderReport;
import java.io.IOException;

/** A connector that sends payouts. */
public interface PayoutConnector {
    ProviderReport payOut(Dispatch dispatch) throws IOException;

    ProviderReport queryPayout(Dispatch dispatch) throws IOException;
}
