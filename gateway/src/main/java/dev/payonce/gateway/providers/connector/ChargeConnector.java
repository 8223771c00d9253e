package dev.payonce.gateway.providers.connector;

import dev.payonce.gateway.core.instruction.Dispatch;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.core.instruction.Outcome;
import dev.payonce.gateway.core.instruction.ProviderReport;
import java.io.IOException;

/** A connector that sends charges. */
public interface ChargeConnector extends ChargeFollowUp {
    /** Charges the pay code. */
    ProviderReport charge(Dispatch dispatch) throws IOException;

    /** Opens an order for the payer to pay. */
    ProviderReport open(Dispatch dispatch, InstructionRequest.Order order) throws IOException;

    /** Ends a pay-code charge, returning its money if it was paid. {@link Outcome.Declined} only if that was done. */
    ProviderReport reverse(Dispatch dispatch) throws IOException;
}
