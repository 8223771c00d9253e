package dev.payonce.gateway.acquiring.payment;

import dev.payonce.client.Pending;
import dev.payonce.gateway.acquiring.store.StoreFeed;
import dev.payonce.gateway.core.instruction.Decision;
import dev.payonce.gateway.core.instruction.Dispatch;
import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionNo;
import dev.payonce.gateway.core.instruction.InstructionOwner;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.core.instruction.State;
import dev.payonce.gateway.core.ledger.Entry;
import dev.payonce.gateway.core.webhook.EventType;
import dev.payonce.gateway.core.webhook.Webhooks;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.OrderNo;
import java.time.Instant;
import java.util.List;

/** Turns each change to a payment into one commit: its new state, its postings and its events together. */
public final class PaymentBook implements InstructionOwner<Payment> {
    /** The payer was charged. */
    private static final EventType<PaymentView> PAID = new EventType<>("payment.paid");

    /** The attempt is proven over, unpaid. */
    private static final EventType<PaymentView> FAILED = new EventType<>("payment.failed");

    /** The order was closed or has expired, unpaid. */
    private static final EventType<PaymentView> CLOSED = new EventType<>("payment.closed");

    /** A held payment may now be paid. Nothing has been sent yet. */
    private static final EventType<PaymentView> CLEARED = new EventType<>("payment.cleared");

    /** The money went back. */
    private static final EventType<RefundView> REFUND_SUCCEEDED = new EventType<>("refund.succeeded");

    /** The refund is proven failed, and its amount can be refunded again. */
    private static final EventType<RefundView> REFUND_FAILED = new EventType<>("refund.failed");

    private final PaymentTable table;
    private final PaymentViews views;
    private final Webhooks webhooks;
    private final PaymentWatchers watches;
    private final StoreFeed feed;
    private final PaymentExtension extensions;

    public PaymentBook(
            PaymentTable table,
            PaymentViews views,
            Webhooks webhooks,
            PaymentWatchers watches,
            StoreFeed feed,
            PaymentExtension extensions) {
        this.table = table;
        this.views = views;
        this.webhooks = webhooks;
        this.watches = watches;
        this.feed = feed;
        this.extensions = extensions;
    }

    @Override
    public Payment load(MerchantId merchant, String reference) {
        return table.get(new PaymentId(merchant, new OrderNo(reference)));
    }

    @Override
    public Dispatch dispatch(Payment payment, InstructionNo no) {
        return dispatch(payment, payment.instruction(no).orElseThrow());
    }

    public Dispatch dispatch(Payment payment, Instruction instruction) {
        Instruction charge = instruction.request() instanceof InstructionRequest.Refund refund
                ? payment.instruction(refund.charge()).orElseThrow()
                : null;
        Sale sale = payment.sale();
        return new Dispatch(
                instruction,
                sale.subject(),
                charge,
                null,
                null,
                sale.extras().get(CreditExtension.KEY).orElse(null),
                sale.origin().terminal() != null
                        ? sale.origin().terminal()
                        : sale.origin().payerRef());
    }

    @Override
    public List<Instruction> instructions(Payment payment) {
        return payment.instructions();
    }

    @Override
    public Pending<Payment> follow(Payment before, Decision decision) {
        Consequences consequences = Consequences.of(before, decision);
        Instant now = decision.evidence().at();
        Pending<Payment> pending = save(before, consequences.payment(), consequences.issued(), now);
        consequences.entries().forEach(entry -> entry.post(pending.change()));
        Instruction instruction = decision.after();
        if (before.instruction(instruction.no()).isEmpty()) {
            reserve(pending.change(), instruction);
        }
        if (Payment.isMerchantRefund(instruction)
                && instruction.state() != decision.before().state()) {
            EventType<RefundView> type = instruction.state() == State.SUCCEEDED ? REFUND_SUCCEEDED : REFUND_FAILED;
            emit(pending.change(), before.id(), type, now, RefundView.of(instruction));
        }
        return pending;
    }

    /** The change that adds a new attempt or refund to the payment. */
    public Pending<Payment> issue(Payment before, Instruction instruction) {
        Instant now = instruction.recordedAt();
        Pending<Payment> pending = save(before, before.with(instruction), List.of(instruction), now);
        reserve(pending.change(), instruction);
        return pending;
    }

    private static void reserve(Change change, Instruction issued) {
        if (issued.isRepayment()) {
            Entry.of(Entry.Kind.REFUND_RESERVED, issued, issued.recordedAt()).post(change);
        }
    }

    /** The change that ends a held payment's wait. A refusal closes it. */
    public Change review(Payment held, Review outcome, Instant now) {
        Pending<Payment> pending = save(held, held.reviewed(outcome), List.of(), now);
        if (outcome == Review.CLEARED) {
            emit(pending.change(), held.id(), CLEARED, now, views.of(pending.state()));
        }
        return pending.change().add(PaymentTable.UPDATE_EXTRAS, pending.state());
    }

    Pending<Payment> save(Payment before, Payment changed, List<Instruction> issued, Instant now) {
        Payment after = changed.nextVersion();
        Change change = PaymentTable.guard(after);
        extensions.follow(change, before, after, now);
        // An attempt that is declined in house takes a payment from failed to failed.
        boolean failedAgain = after.status() == Status.FAILED
                && after.attempts().size() > before.attempts().size();
        if (failedAgain || (after.status() != before.status() && after.status() != Status.ACCEPTED)) {
            EventType<PaymentView> type =
                    after.status() == Status.PAID ? PAID : after.status() == Status.FAILED ? FAILED : CLOSED;
            emit(change, after.id(), type, now, views.of(after));
        }
        String store = after.sale().origin().store();
        if (store != null && after.status() == Status.PAID && before.status() != Status.PAID) {
            feed.append(change, after.id().merchant(), store, after.id().orderNo());
        }
        if (before.version() > 0) {
            watches.tell(change, after.id(), after);
        } else {
            watches.tellHere(change, after.id(), after);
        }
        return new Pending<>(after, change, issued);
    }

    private <T> void emit(Change change, PaymentId id, EventType<T> type, Instant now, T data) {
        webhooks.emit(change, type.of(id.merchant(), id.orderNo().value(), now, data));
    }
}
