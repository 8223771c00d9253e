package dev.payonce.gateway.acquiring.payment;

import dev.payonce.gateway.core.degradation.AdmissionControl;
import dev.payonce.gateway.core.degradation.QueuePosition;
import dev.payonce.gateway.core.degradation.QueueTicket;
import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionNo;
import dev.payonce.gateway.core.instruction.InstructionOwner;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.core.instruction.Lifecycle;
import dev.payonce.gateway.core.instruction.State;
import dev.payonce.gateway.core.instruction.Timing;
import dev.payonce.gateway.core.provider.PayCode;
import dev.payonce.gateway.infra.job.JobQueue;
import dev.payonce.gateway.infra.limit.Deadline;
import dev.payonce.gateway.infra.value.LogContext;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.channel.Routing;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes each new attempt through the queue to its provider. Its pay code waits in memory, and nowhere else. */
public record AttemptDispatcher(
        PaymentTable table,
        PaymentBook book,
        Lifecycle<Payment> lifecycle,
        Routing routing,
        AdmissionControl admissionControl,
        JobQueue jobs) {
    /**
     * Lets a new payment or attempt in. The ticket is null if it has nothing to send to an outside provider.
     *
     * @throws Refusal if it is turned away
     */
    @Nullable
    QueueTicket admit(Payment payment, @Nullable Method method) {
        MerchantId merchant = payment.id().merchant();
        admissionControl.requireOpen(merchant, payment.sale().due(), method == null ? null : method.provider());
        return method == null || method.provider().isInHouse() ? null : admissionControl.ticket(merchant);
    }

    /** For a payment that was refused after {@link #admit}. */
    void refused(Payment payment) {
        admissionControl.uncount(payment.id().merchant());
    }

    /** Records the attempt, and sends it when its turn comes. Empty, with nothing recorded, if it lost its race. */
    Optional<Payment> start(Payment payment, Instruction draft, @Nullable PayCode code, QueueTicket ticket) {
        Timing timing = routing.timing(draft);
        Duration patience = patience(payment, draft, timing, ticket);
        InstructionOwner.Pending<Payment> pending =
                book.issue(payment, withLaterAction(draft, timing, ticket, patience));
        long startNanos = System.nanoTime();
        return lifecycle.recordThen(
                pending,
                no -> ticket.use(
                        payment.id().toString(),
                        patience.minusNanos(System.nanoTime() - startNanos),
                        inTime -> jobs.background(
                                "Sending " + no, () -> sendInTurn(pending.state(), no, code, ticket, inTime))));
    }

    /** A pay code is good until it may be reversed. At level 3, a caller that has stopped waiting is not charged. */
    private static Duration patience(Payment payment, Instruction draft, Timing timing, QueueTicket ticket) {
        Duration untilExpiry =
                Duration.between(draft.recordedAt(), payment.times().expiresAt());
        Duration patience = Collections.min(List.of(timing.reverseNotBefore(), untilExpiry));
        return ticket.announced() ? Deadline.within(patience) : patience;
    }

    /** While an attempt is in the queue, a query is wasted, and its next action must not send its order. */
    private static Instruction withLaterAction(
            Instruction draft, Timing timing, QueueTicket ticket, Duration patience) {
        QueuePosition position = ticket.position();
        if (position == null) {
            return draft;
        }
        Duration expected = Collections.min(List.of(Duration.ofMillis(position.expectedWaitMs()), patience));
        Instant sentAt =
                draft.recordedAt().plus(draft.request() instanceof InstructionRequest.Order ? patience : expected);
        return Instruction.draft(
                draft.no(),
                draft.reference(),
                draft.request(),
                draft.amount(),
                draft.route(),
                draft.recordedAt(),
                timing.firstAction(draft.request(), sentAt));
    }

    private void sendInTurn(
            Payment recorded, InstructionNo no, @Nullable PayCode code, QueueTicket ticket, boolean inTime) {
        LogContext.aboutOrder(recorded.id().merchant(), recorded.id().orderNo());
        Payment payment;
        try {
            // It may have been closed while it waited.
            payment = ticket.position() == null ? recorded : table.get(recorded.id());
        } finally {
            ticket.leave();
        }
        if (inTime && payment.instruction(no).orElseThrow().state() == State.OPEN) {
            lifecycle.send(payment, no, code);
        } else {
            lifecycle.leaveUnsent(payment, no);
        }
    }
}
