package dev.payonce.gateway.providers.channel;

import dev.payonce.gateway.core.instruction.Dispatch;
import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.core.instruction.NextAction;
import dev.payonce.gateway.core.instruction.Outcome;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.core.instruction.Route;
import dev.payonce.gateway.providers.connector.ChargeConnector;
import dev.payonce.gateway.providers.connector.ChargeFollowUp;
import dev.payonce.gateway.providers.connector.Connector;
import dev.payonce.gateway.providers.connector.PayoutConnector;
import dev.payonce.gateway.providers.connector.RefundConnector;
import java.io.IOException;

/** Takes each step of an instruction to the part of a connector that it needs. What a connector lacks is rejected. */
final class ConnectorCalls {
    private static final ProviderReport NOT_SUPPORTED = ProviderReport.of(new Outcome.Rejected("NOT_SUPPORTED"));

    private ConnectorCalls() {}

    static ProviderReport make(Connector connector, NextAction.Step step, Dispatch dispatch) throws IOException {
        return switch (step) {
            case SEND -> send(connector, dispatch);
            case QUERY -> query(connector, dispatch);
            case CLOSE -> connector instanceof ChargeFollowUp charges ? charges.close(dispatch) : NOT_SUPPORTED;
            case REVERSE -> connector instanceof ChargeConnector charges ? charges.reverse(dispatch) : NOT_SUPPORTED;
        };
    }

    private static ProviderReport send(Connector connector, Dispatch dispatch) throws IOException {
        Instruction instruction = dispatch.instruction();
        Route route = instruction.route();
        if (!instruction.amount().currency().equals(route.provider().currencyOf(route.payee()))) {
            return ProviderReport.of(new Outcome.Rejected("CURRENCY_NOT_SUPPORTED"));
        }
        return switch (instruction.request()) {
            case InstructionRequest.Scan _
            when connector instanceof ChargeConnector charges -> charges.charge(dispatch);
            case InstructionRequest.Order order
            when connector instanceof ChargeConnector charges -> charges.open(dispatch, order);
            case InstructionRequest.Refund refund
            when connector instanceof RefundConnector refunds -> refunds.refund(dispatch, refund);
            case InstructionRequest.Payout _
            when connector instanceof PayoutConnector payouts -> payouts.payOut(dispatch);
            default -> NOT_SUPPORTED;
        };
    }

    private static ProviderReport query(Connector connector, Dispatch dispatch) throws IOException {
        return switch (dispatch.instruction().request()) {
            case InstructionRequest.Scan _, InstructionRequest.Order _
            when connector instanceof ChargeFollowUp charges -> charges.queryCharge(dispatch);
            case InstructionRequest.Refund refund
            when connector instanceof RefundConnector refunds -> refunds.queryRefund(dispatch, refund);
            case InstructionRequest.Payout _
            when connector instanceof PayoutConnector payouts -> payouts.queryPayout(dispatch);
            default -> NOT_SUPPORTED;
        };
    }
}
