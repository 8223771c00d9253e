package dev.payonce.gateway.providers.connector;

import dev.payonce.gateway.core.instruction.Dispatch;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.core.instruction.ProviderReport;
import java.io.IOException;

/** A connector that sends refunds and returns, which are the same to a provider. */
public interface RefundConnector {
    ProviderReport refund(Dispatch dispatch, InstructionRequest.Refund refund) throws IOException;

    ProviderReport queryRefund(Dispatch dispatch, InstructionRequest.Refund refund) throws IOException;
}
