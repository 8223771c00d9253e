package dev.payonce.gateway.storedvalue.transfer;

import dev.payonce.gateway.core.instruction.Counterparties;
import dev.payonce.gateway.core.instruction.HeldCounterparties;
import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.core.instruction.Outcome;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.core.instruction.ReportedTerms;
import dev.payonce.gateway.storedvalue.account.Account;
import dev.payonce.gateway.storedvalue.account.AccountId;
import dev.payonce.gateway.storedvalue.account.AccountTable;
import dev.payonce.gateway.storedvalue.account.Decline;

/**
 * Withdraws a frozen account's transfer in place of sending it, or its money, to a peer. The peer is then asked to
 * cancel, since an earlier message may have reached it.
 */
record FrozenPayers(AccountTable accounts) {
    private static final ProviderReport WITHDRAWN = new ProviderReport(
            new Outcome.Withdrawn(),
            ReportedTerms.NONE,
            TransferLog.CANCEL_REQUESTED + "\n" + Decline.ACCOUNT_FROZEN.code());

    Counterparties before(Counterparties peers) {
        return new HeldCounterparties(peers, this::isFrozen, WITHDRAWN);
    }

    private boolean isFrozen(Instruction transfer) {
        var payer = new AccountId(
                transfer.no().merchant(), ((InstructionRequest.Transfer) transfer.request()).fromAccount());
        return accounts.get(payer).status() == Account.Status.FROZEN;
    }
}
