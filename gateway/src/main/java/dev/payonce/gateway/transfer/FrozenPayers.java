package dev.payonce.gateway.transfer;

import dev.payonce.gateway.account.Account;
import dev.payonce.gateway.account.AccountId;
import dev.payonce.gateway.account.AccountTable;
import dev.payonce.gateway.account.Decline;
import dev.payonce.gateway.instruction.Ask;
import dev.payonce.gateway.instruction.Counterparties;
import dev.payonce.gateway.instruction.Echo;
import dev.payonce.gateway.instruction.Instruction;
import dev.payonce.gateway.instruction.Outcome;
import dev.payonce.gateway.instruction.Report;
import dev.payonce.gateway.instruction.Withholding;

/**
 * Withdraws a frozen account's transfer in place of sending it, or its money, to a peer. The peer is then asked to
 * cancel, since an earlier message may have reached it.
 */
record FrozenPayers(AccountTable accounts) {
    private static final Report WITHDRAWN = new Report(
            new Outcome.Withdrawn(), Echo.NONE, Timeline.CANCEL_REQUESTED + "\n" + Decline.ACCOUNT_FROZEN.code());

    Counterparties before(Counterparties peers) {
        return new Withholding(peers, this::isFrozen, WITHDRAWN);
    }

    private boolean isFrozen(Instruction transfer) {
        var payer = new AccountId(transfer.no().merchant(), ((Ask.Transfer) transfer.ask()).fromAccount());
        return accounts.get(payer).status() == Account.Status.FROZEN;
    }
}
