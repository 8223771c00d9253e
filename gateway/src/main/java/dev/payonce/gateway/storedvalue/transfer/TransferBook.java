package dev.payonce.gateway.storedvalue.transfer;

import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.core.instruction.Decision;
import dev.payonce.gateway.core.instruction.Dispatch;
import dev.payonce.gateway.core.instruction.InstructionNo;
import dev.payonce.gateway.core.instruction.InstructionOwner;
import dev.payonce.gateway.core.ledger.Entry;
import dev.payonce.gateway.core.webhook.EventType;
import dev.payonce.gateway.core.webhook.Webhooks;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Watchers;
import dev.payonce.gateway.infra.job.JobQueue;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.storedvalue.account.Account;
import dev.payonce.gateway.storedvalue.account.AccountTable;
import dev.payonce.gateway.storedvalue.account.BalanceChange;
import dev.payonce.gateway.storedvalue.account.Bonuses;
import dev.payonce.gateway.storedvalue.account.DebitKind;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Turns each change to a transfer into one commit: its state, its money, the peer's position and its event together. */
record TransferBook(
        TransferTable table,
        AccountTable accounts,
        Webhooks webhooks,
        Watchers<TransferId, Transfer> watchers,
        JobQueue jobs)
        implements InstructionOwner<Transfer> {
    /** The payee has been credited. */
    static final EventType<TransferView> SUCCEEDED = new EventType<>("transfer.succeeded");
    /** No money moved, and none is held. */
    static final EventType<TransferView> FAILED = new EventType<>("transfer.failed");

    @Override
    public Transfer load(MerchantId merchant, String reference) {
        return table.get(TransferId.ofReference(merchant, reference));
    }

    @Override
    public Dispatch dispatch(Transfer transfer, InstructionNo no) {
        return new Dispatch(requireNonNull(transfer.instruction()), "", null, null);
    }

    @Override
    public Pending<Transfer> follow(Transfer before, Decision decision) {
        Transfer after = before.next(decision.after());
        return new Pending<>(after, advance(before, after), List.of());
    }

    /** Records a transfer that is over as soon as it is asked for. Nothing is ever held for it. */
    Change recordEnded(Transfer ended, Account payer) {
        Change change = TransferTable.insert(ended);
        if (ended.status() == Transfer.Status.SUCCEEDED) {
            BalanceChange.take(
                            ended.payer(),
                            DebitKind.WITHDRAWAL,
                            leaving(ended),
                            ended.id().transferNo())
                    .noted(ended.terms().remark())
                    .addTo(change);
            deliver(change, ended, payer);
        }
        announce(change, ended);
        return change;
    }

    /** Records a transfer with its amount held, to wait for its turn. */
    Change recordAccepted(Transfer accepted) {
        TransferId id = accepted.id();
        Money amount = accepted.terms().amount();
        Change change = BalanceChange.hold(
                        accepted.payer(),
                        DebitKind.WITHDRAWAL,
                        amount,
                        id.subject(),
                        id.transferNo(),
                        accepted.acceptedAt())
                .addTo(TransferTable.insert(accepted));
        shift(change, accepted, Position.sending(amount));
        jobs.schedule(change, AccountQueue.job(accepted), Duration.ZERO);
        return change;
    }

    /** The step of a stored transfer. The one that ends it captures or releases the hold, and passes the turn on. */
    Change advance(Transfer before, Transfer after) {
        Change change = TransferTable.update(after);
        if (after.ended() && !before.ended()) {
            TransferId id = after.id();
            Money amount = after.terms().amount();
            if (after.status() == Transfer.Status.SUCCEEDED) {
                BalanceChange.capture(after.payer(), leaving(after), amount.minor(), id.transferNo())
                        .noted(after.terms().remark())
                        .addTo(change);
                deliver(change, after, accounts.get(after.payer()));
            } else {
                BalanceChange.release(after.payer(), amount, id.subject(), id.transferNo(), endedAt(after))
                        .addTo(change);
                shift(change, after, Position.notSent(amount));
            }
            announce(change, after);
            jobs.schedule(change, AccountQueue.job(after), Duration.ZERO);
            watchers.tell(change, id, after);
        }
        return change;
    }

    private static Entry leaving(Transfer transfer) {
        return transfer.payer()
                .entry(
                        Entry.Kind.TRANSFER_OUT,
                        transfer.id().subject(),
                        transfer.terms().amount(),
                        endedAt(transfer));
    }

    private static void deliver(Change change, Transfer transfer, Account payer) {
        TransferId id = transfer.id();
        Money amount = transfer.terms().amount();
        Bonuses.forfeit(change, payer, amount.minor(), id.subject(), id.transferNo(), endedAt(transfer));
        if (transfer.peerNo() == null) {
            Entry arriving = transfer.payee().entry(Entry.Kind.TRANSFER_IN, id.subject(), amount, endedAt(transfer));
            BalanceChange.credit(transfer.payee(), arriving, id.transferNo())
                    .noted(transfer.terms().remark())
                    .addTo(change);
        } else {
            var peer = new PeerId(id.merchant(), transfer.peerNo());
            peer.entry(Entry.Kind.TRANSFER_IN, id.subject(), amount, endedAt(transfer))
                    .post(change);
            Position.sent(amount).addTo(change, peer);
        }
    }

    private static void shift(Change change, Transfer transfer, Position by) {
        if (transfer.peerNo() != null) {
            by.addTo(change, new PeerId(transfer.id().merchant(), transfer.peerNo()));
        }
    }

    private void announce(Change change, Transfer ended) {
        EventType<TransferView> type = ended.status() == Transfer.Status.SUCCEEDED ? SUCCEEDED : FAILED;
        webhooks.emit(
                change, type.of(ended.id().merchant(), ended.id().reference(), endedAt(ended), TransferView.of(ended)));
    }

    private static Instant endedAt(Transfer transfer) {
        return requireNonNull(transfer.ending()).at();
    }
}
