package dev.payonce.gateway.acquiring.refund;

import dev.payonce.gateway.acquiring.payment.Payment;
import dev.payonce.gateway.acquiring.payment.PaymentBook;
import dev.payonce.gateway.acquiring.payment.PaymentId;
import dev.payonce.gateway.acquiring.payment.PaymentTable;
import dev.payonce.gateway.acquiring.payment.PaymentWatchers;
import dev.payonce.gateway.core.degradation.TimeBudget;
import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionNo;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.core.instruction.Lifecycle;
import dev.payonce.gateway.infra.database.DatabaseFailure;
import dev.payonce.gateway.infra.database.OptimisticRetry;
import dev.payonce.gateway.infra.database.Watchers.Watch;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.LogContext;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.channel.Routing;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Refunds payments. A refund is recorded as the payment's next version, so however many arrive at once, each sees the
 * amounts that the others have reserved.
 */
public record Refunds(
        RefundIndex index,
        PaymentTable payments,
        PaymentBook book,
        PaymentWatchers watches,
        Lifecycle<Payment> lifecycle,
        Routing routing,
        InstantSource clock) {
    /** Only a paid order can be refunded. */
    private static final ProblemCode NOT_PAID = ProblemCode.conflict("not_paid");

    /** Less than `amount` is left to refund. */
    private static final ProblemCode EXCEEDS_PAYMENT = ProblemCode.conflict("exceeds_payment");

    /** A payment may have 50 refunds. */
    private static final ProblemCode TOO_MANY_REFUNDS = ProblemCode.conflict("too_many_refunds");

    /** The refund's share of what the payer paid rounds to nothing. */
    private static final ProblemCode TOO_SMALL = ProblemCode.unprocessable("too_small");

    /** The strictest provider's limit. */
    private static final int MAX_PER_PAYMENT = 50;

    public record Request(
            String refundNo,
            PaymentId payment,
            long amount,
            @Nullable String reason) {}

    /** Reserves the amount, sends the refund and waits for its outcome for as long as the budget allows. */
    public Created<Instruction> refund(Request request, TimeBudget budget) {
        LogContext.aboutOrder(request.payment().merchant(), request.payment().orderNo());
        try (Watch<Payment> watch = watches.open(request.payment())) {
            return OptimisticRetry.untilWon(() -> repeatOrStart(request, watch, budget));
        }
    }

    /** The refund once it has ended, or as it stands after {@code wait}. */
    public Instruction get(MerchantId merchant, String refundNo, Duration wait) {
        PaymentId id =
                index.paymentOf(merchant, refundNo).orElseThrow(() -> Refusal.notFound("refund with that refund_no"));
        try (Watch<Payment> watch = watches.open(id)) {
            return await(watch, payments.get(id), refundNo, wait);
        }
    }

    private Optional<Created<Instruction>> repeatOrStart(Request request, Watch<Payment> watch, TimeBudget budget) {
        Payment payment = payments.find(request.payment()).orElse(null);
        Instruction known =
                payment == null ? null : find(payment, request.refundNo()).orElse(null);
        if (payment != null && known != null) {
            Refusal.unlessSame("amount", known.statedAmount().minor(), request.amount());
            return Optional.of(new Created<>(await(watch, payment, request.refundNo(), budget.leftFor(known)), true));
        }
        return start(payment, request)
                .map(recorded -> new Created<>(await(watch, recorded, request.refundNo(), budget.left()), false));
    }

    private Optional<Payment> start(@Nullable Payment payment, Request request) {
        try {
            if (payment == null) {
                throw ProblemCode.NOT_FOUND.refuse("order_no", "There is no payment with that order_no.");
            }
            Instruction draft = draft(payment, request);
            return draft.route().provider().isInHouse()
                    ? lifecycle.startInHouse(payment, draft, routing.answer(book.dispatch(payment, draft)))
                    : lifecycle.start(book.issue(payment, draft), null);
        } catch (Refusal | DatabaseFailure e) {
            // The number may be another payment's refund, which matters more than whatever else is wrong.
            PaymentId owner = index.paymentOf(request.payment().merchant(), request.refundNo())
                    .orElseThrow(() -> e);
            Refusal.unlessSame("order_no", owner.orderNo(), request.payment().orderNo());
            // It is this payment's, so a copy of this request has just been recorded.
            return Optional.empty();
        }
    }

    private Instruction draft(Payment payment, Request request) {
        Instruction charge = payment.paidAttempt()
                .orElseThrow(() -> NOT_PAID.refuse(
                        "Only a paid order can be refunded. This one is " + Names.of(payment.status()) + "."));
        if (request.amount() > payment.refundable()) {
            throw EXCEEDS_PAYMENT.refuse(
                    "amount", "amount is more than the " + payment.refundable() + " that is left to refund.");
        }
        if (payment.refunds().size() >= MAX_PER_PAYMENT) {
            throw TOO_MANY_REFUNDS.refuse("A payment may have " + MAX_PER_PAYMENT + " refunds.");
        }
        var stated = new Money(request.amount(), payment.sale().amount().currency());
        long share = payment.shareOfDue(request.amount());
        if (share <= 0) {
            throw TOO_SMALL.refuse(
                    "amount", "amount is too small: its share of what the payer paid rounds to nothing.");
        }
        var returned = new Money(share, charge.amount().currency());
        Instant now = clock.instant();
        var refund = new InstructionRequest.Refund(
                charge.no(), request.refundNo(), request.reason(), returned.equals(stated) ? null : stated);
        return Instruction.draft(
                InstructionNo.forRefund(payment.id().merchant(), now),
                charge.reference(),
                refund,
                returned,
                charge.route(),
                now,
                routing.timing(charge).firstAction(refund, now));
    }

    private static Instruction await(Watch<Payment> watch, Payment known, String refundNo, Duration limit) {
        Predicate<Payment> ended =
                payment -> !find(payment, refundNo).orElseThrow().state().isOpen();
        return find(watch.until(known, ended, limit), refundNo).orElseThrow();
    }

    private static Optional<Instruction> find(Payment payment, String refundNo) {
        return payment.refunds().stream()
                .filter(each -> each.request() instanceof InstructionRequest.Refund refund
                        && refundNo.equals(refund.refundNo()))
                .findFirst();
    }
}
