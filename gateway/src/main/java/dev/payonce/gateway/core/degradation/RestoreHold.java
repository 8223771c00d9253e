package dev.payonce.gateway.core.degradation;

import dev.payonce.gateway.core.change.Switch;
import dev.payonce.gateway.core.change.Switches;
import dev.payonce.gateway.core.instruction.Counterparties;
import dev.payonce.gateway.core.instruction.HeldCounterparties;
import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.core.instruction.Outcome;
import dev.payonce.gateway.core.instruction.ProviderReport;

/**
 * While a merchant is held, no refund, payout or transfer of its leaves. Each is recorded and stays open, so a person
 * can end one that was already made before the restore, under a number that the backup never knew.
 */
public final class RestoreHold {
    public static final Switch<Boolean> SWITCH = Switch.of(
                    "restore_hold",
                    Boolean.class,
                    false,
                    "Holds refunds, payouts, transfers to peers, wallet payments and vouchers. A restore turns it on.")
            .forEachMerchant();

    private static final ProviderReport HELD =
            ProviderReport.of(new Outcome.NotSent("held by the switch " + SWITCH.name()));

    private RestoreHold() {}

    public static Counterparties before(Counterparties outside, Switches switches) {
        return new HeldCounterparties(
                outside,
                instruction -> mayBeARepeat(instruction)
                        && switches.get(SWITCH, instruction.no().merchant()),
                HELD);
    }

    private static boolean mayBeARepeat(Instruction instruction) {
        return switch (instruction.request()) {
            case InstructionRequest.Scan _, InstructionRequest.Order _ -> false;
            // A return's number comes from its charge's, so the provider knows a second one for what it is.
            case InstructionRequest.Refund refund -> refund.refundNo() != null;
            case InstructionRequest.Payout _ -> true;
            // Likewise the peer, once it has prepared for this number.
            case InstructionRequest.Transfer _ -> instruction.progress().providerRef() == null;
        };
    }
}
