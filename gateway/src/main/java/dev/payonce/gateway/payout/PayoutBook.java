package dev.payonce.gateway.payout;

import static java.util.Objects.requireNonNull;

import dev.payonce.client.Pending;
import dev.payonce.gateway.database.Change;
import dev.payonce.gateway.database.Watchers;
import dev.payonce.gateway.instruction.Counterparties;
import dev.payonce.gateway.instruction.Decision;
import dev.payonce.gateway.instruction.Dispatch;
import dev.payonce.gateway.instruction.Instruction;
import dev.payonce.gateway.instruction.InstructionNo;
import dev.payonce.gateway.instruction.Issuer;
import dev.payonce.gateway.instruction.Look;
import dev.payonce.gateway.instruction.Outcome;
import dev.payonce.gateway.instruction.Report;
import dev.payonce.gateway.instruction.Withholding;
import dev.payonce.gateway.ledger.Entry;
import dev.payonce.gateway.value.MerchantId;
import dev.payonce.gateway.value.Names;
import dev.payonce.gateway.webhook.Event;
import dev.payonce.gateway.webhook.Webhooks;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns each change to a payout into one commit: its new state, its postings and its event together. */
public final class PayoutBook implements Issuer<Payout> {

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
            String type = "payout." + Names.of(after.status());
            webhooks.emit(
                    change, Event.of(after.id().merchant(), type, after.id().reference(), now, PayoutView.of(after)));
            if (after.funding() == Funding.BALANCE) {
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
        return new Withholding(providers, this::wouldSpendOthersMoney, Report.of(new Outcome.Stuck("NOT_OWN_ACCOUNT")));
    }

    private boolean wouldSpendOthersMoney(Instruction payout) {
        Look look = payout.progress().look();
        MerchantId merchant = payout.no().merchant();
        return look != null
                && look.step() == Look.Step.SEND
                && load(merchant, payout.reference()).funding() == Funding.OWN_ACCOUNT
                && !settler().isMerchantsAlone(merchant, payout.route());
    }

    void settledBy(Settler settler) {
        this.settler = settler;
    }

    Settler settler() {
        return requireNonNull(settler);
    }
}
