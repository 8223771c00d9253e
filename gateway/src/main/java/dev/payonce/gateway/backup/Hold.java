package dev.payonce.gateway.backup;

import dev.payonce.gateway.change.Switch;
import dev.payonce.gateway.change.Switches;
import dev.payonce.gateway.instruction.Ask;
import dev.payonce.gateway.instruction.Counterparties;
import dev.payonce.gateway.instruction.Instruction;
import dev.payonce.gateway.instruction.Outcome;
import dev.payonce.gateway.instruction.Report;
import dev.payonce.gateway.instruction.Withholding;

/**
 * While a merchant is held, no refund, payout or transfer of its leaves. Each is recorded and stays open, so a person
 * can end one that was already made before the restore, under a number that the backup never knew.
 */
public final class Hold {
    public static final Switch<Boolean> SWITCH = Switch.of(
                    "restore_hold",
                    Boolean.class,
                    false,
                    "Holds refunds, payouts, transfers to peers, wallet payments and vouchers. A restore turns it on.")
            .forEachMerchant();

    private static final Report HELD = Report.of(new Outcome.NotSent("held by the switch " + SWITCH.name()));

    private Hold() {}

    public static Counterparties before(Counterparties outside, Switches switches) {
        return new Withholding(
                outside,
                instruction -> mayBeARepeat(instruction)
                        && switches.get(SWITCH, instruction.no().merchant()),
                HELD);
    }

    private static boolean mayBeARepeat(Instruction instruction) {
        return switch (instruction.ask()) {
            case Ask.Scan _, Ask.Order _ -> false;
            // A return's number comes from its charge's, so the provider knows a second one for what it is.
            case Ask.Refund refund -> refund.refundNo() != null;
            case Ask.Payout _ -> true;
            // Likewise the peer, once it has prepared for this number.
            case Ask.Transfer _ -> instruction.progress().providerRef() == null;
        };
    }
}
