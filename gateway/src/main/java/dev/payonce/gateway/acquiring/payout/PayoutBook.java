package dev.payonce.gateway.acquiring.payout;

import static java.util.Objects.requireNonNull;

import dev.payonce.client.Pending;
import dev.payonce.gateway.core.instruction.Counterparties;
import dev.payonce.gateway.core.instruction.Decision;
import dev.payonce.gateway.core.instruction.Dispatch;
import dev.payonce.gateway.core.instruction.HeldCounterparties;
import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionNo;
import dev.payonce.gateway.core.instruction.InstructionOwner;
import dev.payonce.gateway.core.instruction.NextAction;
import dev.payonce.gateway.core.instruction.Outcome;
import dev.payonce.gateway.core.instruction.ProviderReport;
import dev.payonce.gateway.core.ledger.Entry;
import dev.payonce.gateway.core.webhook.EventType;
import dev.payonce.gateway.core.webhook.Webhooks;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Watchers;
import dev.payonce.gateway.infra.value.MerchantId;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns each change to a payout into one commit: its new state, its postings and its event together. */
public final class PayoutBook implements InstructionOwner<Payout> {
    /** The money reached the recipient. */
    private static final EventType<PayoutView> SUCCEEDED = new EventType<>("payout.succeeded");

    /** The payout is proven failed, and no money left. */
    private static final EventType<PayoutView> FAILED = new EventType<>("payout.failed");

    /** The payout bounced, and its money is back. */
    private static final EventType<PayoutView> RETURNED = new EventType<>("payout.returned");

    private final PayoutTable table;
    private final Webhooks webhooks;
    private final Watchers<PayoutId, Payout> watchers;
    private volatile @Nullable Settler settler;

    public PayoutBook(PayoutTable table, Webhooks webhooks, Watchers<PayoutId, Payout> watchers) {
        this.table = table;
        this.webhooks = webhooks;
        this.watchers = watchers;
    }

    @Override
    public Payout load(MerchantId merchant, String reference) {
        return table.get(PayoutId.ofReference(merchant, reference));
    }

    @Override
    public Dispatch dispatch(Payout payout, InstructionNo no) {
        return new Dispatch(payout.instruction(), payout.remark(), null, null, payout.recipient());
    }

    @Override
    public Pending<Payout> follow(Payout before, Decision decision) {
        Payout after = before.next(decision.after());
        Change change = PayoutTable.update(after);
        Instant now = decision.evidence().at();
        after.postingsSince(before)
                .forEach(kind -> Entry.of(kind, after.instruction(), now).post(change));
        if (after.status() != before.status()) {
            EventType<PayoutView> type = after.status() == Payout.Status.SUCCEEDED
                    ? SUCCEEDED
                    : after.status() == Payout.Status.FAILED ? FAILED : RETURNED;
            webhooks.emit(change, type.of(after.id().merchant(), after.id().reference(), now, PayoutView.of(after)));
            if (after.funding() == PayoutSource.BALANCE) {
                settler().follow(change, after);
            }
        }
        watchers.tell(change, after.id(), after);
        return new Pending<>(after, change, List.of());
    }

    /** The change that records a new payout and reserves its amount. */
    Pending<Payout> issue(Payout payout) {
        Instruction instruction = payout.instruction();
        Change change = table.insert(payout);
        Entry.of(payout.funding().reserved, instruction, instruction.recordedAt())
                .post(change);
        return new Pending<>(payout, change, List.of(instruction));
    }

    /**
     * Sends a merchant's own payout again only while the account is still its alone. One that had found the account short
     * would otherwise be paid with the money that others have put there since.
     */
    public Counterparties guarding(Counterparties providers) {
        return new HeldCounterparties(
                providers, this::wouldSpendOthersMoney, ProviderReport.of(new Outcome.Stuck("NOT_OWN_ACCOUNT")));
    }

    private boolean wouldSpendOthersMoney(Instruction payout) {
        NextAction nextAction = payout.progress().nextAction();
        MerchantId merchant = payout.no().merchant();
        return nextAction != null
                && nextAction.step() == NextAction.Step.SEND
                && load(merchant, payout.reference()).funding() == PayoutSource.OWN_ACCOUNT
                && !settler().isMerchantsAlone(merchant, payout.route());
    }

    void settledBy(Settler settler) {
        this.settler = settler;
    }

    Settler settler() {
        return requireNonNull(settler);
    }
}
