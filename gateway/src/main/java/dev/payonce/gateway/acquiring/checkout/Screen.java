package dev.payonce.gateway.acquiring.checkout;

import dev.payonce.gateway.acquiring.payment.Payment;
import dev.payonce.gateway.acquiring.payment.PaymentViews;
import dev.payonce.gateway.core.instruction.Flow;
import dev.payonce.gateway.core.instruction.Instruction;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.Names;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the checkout shows. Only {@link Choose} and {@link Scan} offer to start an attempt. */
public sealed interface Screen {
    /** No attempt is open. {@code lastTry} says how the one before ended, if there was one. */
    record Choose(List<PaymentOption> ways, @Nullable Phrase lastTry) implements Screen {}

    /** A QR code is waiting to be scanned. Each of the {@code others} withdraws it first. */
    record Scan(Provider provider, String code, List<PaymentOption> others) implements Screen {}

    /** Hands the payer to the wallet, by a link or by parameters for its bridge. It is shown once, after the form. */
    record Launch(Provider provider, @Nullable String url, Map<String, String> parameters) implements Screen {}

    /** The outcome is unknown. With {@code cancellable}, the payer may ask for the provider to close the order. */
    record Confirming(Provider provider, boolean cancellable) implements Screen {}

    /** A person has yet to let the payer pay. */
    record Held() implements Screen {}

    record Paid(Provider provider, Instant at) implements Screen {}

    record Closed(boolean expired) implements Screen {}

    /** {@code fromForm} is whether the payer has come straight from starting the open attempt. */
    static Screen of(Payment payment, Visitor visitor, List<PaymentOption> ways, boolean fromForm, Instant now) {
        Instruction paid = payment.paidAttempt().orElse(null);
        if (paid != null) {
            return new Paid(paid.route().provider(), paid.progress().since());
        }
        boolean expired = !now.isBefore(payment.times().expiresAt());
        boolean ended = expired || payment.closing();
        Instruction attempt = payment.openAttempt().orElse(null);
        if (payment.isHeld() && !ended) {
            return new Held();
        }
        if (attempt == null) {
            return ended ? new Closed(expired) : new Choose(ways, lastTry(payment.attempts()));
        }
        Provider provider = attempt.route().provider();
        Map<String, String> means = payment.meansToPay();
        if (ended || means.isEmpty()) {
            return new Confirming(provider, false);
        }
        String qrCode = means.get(PaymentViews.QR_CODE);
        var shown = new PaymentOption(provider, Flow.QR);
        if (qrCode != null && !shown.opensInPlace(visitor)) {
            return new Scan(
                    provider,
                    qrCode,
                    ways.stream().filter(way -> !way.equals(shown)).toList());
        }
        if (!fromForm) {
            return new Confirming(provider, true);
        }
        String url = means.getOrDefault(PaymentViews.REDIRECT_URL, qrCode);
        return new Launch(provider, url, url == null ? means : Map.of());
    }

    private static @Nullable Phrase lastTry(List<Instruction> attempts) {
        if (attempts.isEmpty()) {
            return null;
        }
        return attempts.getLast().progress().action().isEmpty() ? Phrase.COULD_NOT_START : Phrase.LAST_TRY_UNPAID;
    }

    /** Differs whenever the payment has changed in a way that the payer would see. */
    static String stamp(Payment payment) {
        return Names.of(payment.status()) + "-" + payment.instructions().size()
                + (payment.isHeld() ? "-held" : "") + (payment.openAttempt().isPresent() ? "-open" : "")
                + (payment.meansToPay().isEmpty() ? "" : "-payable");
    }
}
