package dev.payonce.gateway.acquiring.payment;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.core.instruction.InstructionTable;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whether a request may start an attempt. Pure: races are left to the version and to the unique keys. */
final class Admission {
    /** An earlier attempt on this order is still being confirmed. */
    private static final ProblemCode ATTEMPT_OPEN = ProblemCode.conflict("attempt_open");

    /** The order waits for a person's decision. */
    private static final ProblemCode UNDER_REVIEW = ProblemCode.conflict("under_review");

    /** The order is paid. */
    static final ProblemCode ALREADY_PAID = ProblemCode.conflict("already_paid");

    /** The order is closed or has expired. */
    private static final ProblemCode ORDER_CLOSED = ProblemCode.conflict("order_closed");

    /** An order may have 20 attempts. */
    private static final ProblemCode TOO_MANY_ATTEMPTS = ProblemCode.conflict("too_many_attempts");

    private static final int MAX_ATTEMPTS = 20;
    private static final Duration DEFAULT_LIFE = Duration.ofMinutes(30);
    private static final Duration LONGEST_LIFE = Duration.ofDays(30);
    /** No provider's QR code lasts longer. */
    private static final Duration LONGEST_ORDER = Duration.ofHours(2);

    private Admission() {}

    static Payment accept(PayRequest request, Instant now) {
        Instant expiresAt = requireNonNullElse(request.expiresAt(), now.plus(DEFAULT_LIFE));
        if (!expiresAt.isAfter(now) || expiresAt.isAfter(now.plus(LONGEST_LIFE))) {
            throw Refusal.invalid("expires_at", "must be within the next " + LONGEST_LIFE.toDays() + " days");
        }
        boolean order = request.method() instanceof Method.Order;
        return Payment.accept(request.id(), request.sale(), now, order ? orderExpiry(expiresAt, now) : expiresAt);
    }

    static Instant orderExpiry(Instant paymentExpiresAt, Instant now) {
        return Collections.min(List.of(paymentExpiresAt, now.plus(LONGEST_ORDER)));
    }

    /**
     * Whether a request under a known number only repeats an earlier one. {@code scan} is its pay code, if it has one.
     *
     * @throws Refusal if its terms differ
     */
    static boolean repeats(Payment known, PayRequest request, InstructionRequest.@Nullable Scan scan) {
        Sale sale = known.sale();
        Refusal.unlessSame(
                "amount", sale.amount().minor(), request.sale().amount().minor());
        Refusal.unlessSame(
                "currency", sale.amount().currency(), request.sale().amount().currency());
        Refusal.unlessSame("subject", sale.subject(), request.sale().subject());
        if (known.isHeld() || (known.attempts().isEmpty() && sale.checkout() == null)) {
            // Nothing was sent for a payment that was held. Once it is cleared, its request starts it when it comes
            // again.
            return known.isHeld() || known.status() != Status.ACCEPTED || request.method() == null;
        }
        if (request.method() instanceof Method.Order order && sale.checkout() == null) {
            Instruction first = known.attempts().getFirst();
            Refusal.unlessSame(
                    "provider",
                    first.route().provider().name(),
                    order.provider().name());
            Refusal.unlessSame("flow", InstructionTable.nameOf(first.request()), Names.of(order.flow()));
        }
        return scan == null
                || known.status() == Status.PAID
                || known.attempts().stream()
                        .anyMatch(attempt -> attempt.request().equals(scan));
    }

    /** Refuses a new attempt unless every earlier one is proven over and the order is still open to payers. */
    static void requireRoom(Payment payment, Instant now) {
        if (payment.openAttempt().isPresent()) {
            throw ATTEMPT_OPEN.refuse(
                    "An earlier attempt is still being confirmed. Do not take payment again: wait for it.");
        }
        if (payment.version() > 0 && payment.isHeld()) {
            throw UNDER_REVIEW.refuse("This order waits for a person's decision.");
        }
        if (payment.status() == Status.PAID) {
            throw ALREADY_PAID.refuse("This order is paid.");
        }
        if (payment.closing()
                || payment.status() == Status.CLOSED
                || !now.isBefore(payment.times().expiresAt())) {
            throw ORDER_CLOSED.refuse("This order is closed or has expired. Use a new order_no.");
        }
        if (payment.attempts().size() >= MAX_ATTEMPTS) {
            throw TOO_MANY_ATTEMPTS.refuse("An order may have " + MAX_ATTEMPTS + " attempts.");
        }
    }
}
