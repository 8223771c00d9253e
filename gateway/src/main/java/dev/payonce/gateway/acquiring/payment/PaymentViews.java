package dev.payonce.gateway.acquiring.payment;

import dev.payonce.gateway.core.degradation.PaymentQueue;
import dev.payonce.gateway.core.degradation.QueuePosition;
import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.core.instruction.InstructionTable;
import dev.payonce.gateway.core.instruction.State;
import dev.payonce.gateway.infra.database.Vault;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Shows payments to their merchants. */
public final class PaymentViews {
    public static final String QR_CODE = "qr_code";
    public static final String REDIRECT_URL = "redirect_url";

    private final URI publicUrl;
    private final Vault vault;
    private final PaymentQueue queue;

    public PaymentViews(URI publicUrl, Vault vault, PaymentQueue queue) {
        this.publicUrl = publicUrl;
        this.vault = vault;
        this.queue = queue;
    }

    public PaymentView of(Payment payment) {
        return of(payment, null);
    }

    /** {@code given} is the place in the queue that the caller's own request was given. */
    public PaymentView of(Payment payment, @Nullable QueuePosition given) {
        Sale sale = payment.sale();
        List<Instruction> attempts = payment.attempts();
        Instruction paid = payment.paidAttempt().orElse(null);
        Instruction current = paid != null || attempts.isEmpty() ? paid : attempts.getLast();
        Map<String, String> action = payment.meansToPay();
        boolean params = !action.isEmpty() && !action.containsKey(QR_CODE) && !action.containsKey(REDIRECT_URL);
        return new PaymentView(
                payment.id().orderNo().value(),
                payment.status(),
                sale.amount().minor(),
                sale.amount().currency(),
                sale.due().minor(),
                sale.due().currency(),
                sale.details(),
                current == null ? null : current.route().provider(),
                action.get(QR_CODE),
                action.get(REDIRECT_URL),
                params ? action : null,
                sale.checkout() == null ? null : publicUrl + checkoutPath(payment.id()),
                current != null && payment.status() == Status.FAILED ? failureCode(current) : null,
                action.isEmpty() && payment.status() == Status.ACCEPTED ? place(payment, given) : null,
                paid == null ? List.of() : paid.progress().funding(),
                payment.refunded(),
                sale.origin().store(),
                sale.origin().terminal(),
                sale.origin().payerRef(),
                payment.times().acceptedAt(),
                payment.times().expiresAt(),
                paid == null ? null : paid.progress().since(),
                payment.times().settledAt(),
                attempts.stream().map(attempt -> attempt(payment, attempt)).toList(),
                sale.extras().shown());
    }

    private @Nullable QueuePosition place(Payment payment, @Nullable QueuePosition given) {
        return given == null ? queue.positionOf(payment.id().toString()) : given;
    }

    /** The hosted page's address. Its last part is a keyed hash of the rest, so it cannot be guessed. */
    public String checkoutPath(PaymentId id) {
        return "/checkout/" + id + "/" + vault.mac(checkoutName(id));
    }

    /** If an earlier master key made this last part of the address, when that key was replaced. */
    public Optional<Instant> retiredCheckoutHash(PaymentId id, String hash) {
        return vault.retiredMac(checkoutName(id), hash);
    }

    private static String checkoutName(PaymentId id) {
        return "checkout " + id;
    }

    private static PaymentView.Attempt attempt(Payment payment, Instruction attempt) {
        boolean returned = switch (attempt.state()) {
            case REVERSED -> attempt.progress().charged();
            case STRAY ->
                payment.instructions().stream()
                        .anyMatch(each -> each.request() instanceof InstructionRequest.Refund back
                                && back.charge().equals(attempt.no())
                                && each.state() == State.SUCCEEDED);
            default -> false;
        };
        return new PaymentView.Attempt(
                attempt.no().value(),
                attempt.route().provider(),
                InstructionTable.nameOf(attempt.request()),
                attempt.state(),
                attempt.progress().providerRef(),
                failureCode(attempt),
                returned ? attempt.amount().minor() : 0,
                attempt.recordedAt());
    }

    private static @Nullable String failureCode(Instruction attempt) {
        return attempt.state().isOpen() || attempt.state() == State.SUCCEEDED
                ? null
                : attempt.progress().reason();
    }
}
