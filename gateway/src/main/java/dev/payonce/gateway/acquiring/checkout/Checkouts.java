package dev.payonce.gateway.acquiring.checkout;

import dev.payonce.gateway.acquiring.payment.Closing;
import dev.payonce.gateway.acquiring.payment.Method;
import dev.payonce.gateway.acquiring.payment.Payment;
import dev.payonce.gateway.acquiring.payment.PaymentId;
import dev.payonce.gateway.acquiring.payment.PaymentTable;
import dev.payonce.gateway.acquiring.payment.Payments;
import dev.payonce.gateway.acquiring.payment.Sale;
import dev.payonce.gateway.core.degradation.AdmissionControl;
import dev.payonce.gateway.core.degradation.Level;
import dev.payonce.gateway.core.degradation.QueuePosition;
import dev.payonce.gateway.core.degradation.TimeBudget;
import dev.payonce.gateway.core.instruction.Flow;
import dev.payonce.gateway.core.instruction.Route;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.database.OptimisticRetry;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.limit.Rate;
import dev.payonce.gateway.infra.limit.Throttle;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.channel.Channels;
import dev.payonce.gateway.providers.channel.SignIns;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a payer can do to a payment. Each form carries a token that is good only until the next attempt is recorded, and
 * an attempt is recorded only on the reading that the token was checked against, so one form starts at most one.
 */
public final class Checkouts {

    private final Throttle<PaymentId> questions = new Throttle<>(new Rate(4, Duration.ofSeconds(5)));
    private final Throttle<PaymentId> exchanges = new Throttle<>(new Rate(10, Duration.ofSeconds(5)));
    private final PaymentTable table;
    private final Payments payments;
    private final Closing closing;
    private final Channels channels;
    private final SignIns signIns;
    private final AdmissionControl admissionControl;
    private final Vault vault;
    private final InstantSource clock;

    public Checkouts(
            PaymentTable table,
            Payments payments,
            Closing closing,
            Channels channels,
            SignIns signIns,
            AdmissionControl admissionControl,
            Vault vault,
            InstantSource clock) {
        this.table = table;
        this.payments = payments;
        this.closing = closing;
        this.channels = channels;
        this.signIns = signIns;
        this.admissionControl = admissionControl;
        this.vault = vault;
        this.clock = clock;
    }

    /** The ways to pay that degradation leaves. A paused one is not offered, so trying it cannot cost a code that works. */
    List<PaymentOption> ways(Payment payment, Visitor visitor) {
        MerchantId merchant = payment.id().merchant();
        return usualWays(payment, visitor).stream()
                .filter(way -> admissionControl.takes(merchant, payment.sale().due())
                        && admissionControl.takes(merchant, way.provider()))
                .toList();
    }

    Optional<DegradationEffect> rush(Payment payment, Visitor visitor, @Nullable QueuePosition place) {
        boolean waysPaused = admissionControl.level() != Level.NORMAL
                && !ways(payment, visitor).equals(usualWays(payment, visitor));
        return DegradationEffect.of(admissionControl, payment, waysPaused, place);
    }

    /** The ways to pay from where the visitor is, through the merchant's enabled channels. */
    private List<PaymentOption> usualWays(Payment payment, Visitor visitor) {
        return channels.of(payment.id().merchant()).stream()
                .filter(channel -> channel.spec().enabled() && takes(channel.route(), payment.sale()))
                .map(channel -> channel.route().provider())
                .filter(provider -> payments.allows(payment.sale(), provider))
                .distinct()
                .sorted()
                .flatMap(provider ->
                        visitor.ways(provider, channels.protocol(provider).flows()))
                .toList();
    }

    /** An account pays only in its own currency. */
    private static boolean takes(Route route, Sale sale) {
        return !route.provider().isInHouse()
                || (!sale.isConverted()
                        && route.provider()
                                .currencyOf(route.payee())
                                .equals(sale.due().currency()));
    }

    /** The screen for this visitor. One who may be back from the wallet has the provider asked at once. */
    Screen visit(Payment payment, Visitor visitor, boolean fromForm) {
        Instant now = clock.instant();
        if (!fromForm && !payment.meansToPay().isEmpty() && questions.tryTake(payment.id())) {
            payments.askNow(payment);
        }
        return Screen.of(payment, visitor, ways(payment, visitor), fromForm, now);
    }

    /** Whether an address that was made under a master key that was replaced at this time still opens the payment. */
    boolean outlasts(PaymentId id, Instant retiredAt) {
        return KeyOverlap.covers(table, id, retiredAt, clock.instant());
    }

    String token(Payment payment) {
        return vault.mac(
                "checkout form " + payment.id() + " " + payment.attempts().size());
    }

    boolean accepts(Payment payment, String token) {
        return Vault.same(token(payment), token);
    }

    Optional<URI> signInUrl(Payment payment, Provider wallet, URI back) {
        return signIns.url(payment.id().merchant(), wallet, back);
    }

    /** Each exchange is a call in the merchant's name, which anyone with the page's address can cause. */
    String payerId(Payment payment, Provider wallet, String code) {
        if (!exchanges.tryTake(payment.id())) {
            throw Refusal.shed("This checkout has had too many sign-ins.");
        }
        return signIns.payerId(payment.id().merchant(), wallet, Flow.IN_WALLET, code);
    }

    /** Asks the provider to close the order that the payer was given, and waits a moment for its word. */
    Payment withdraw(Payment payment) {
        return payment.meansToPay().isEmpty() ? payment : closing.withdraw(payment, new TimeBudget(clock));
    }

    /** Starts an attempt once the earlier one is over. Empty if it is not over yet, or if the token is spent. */
    @SuppressWarnings("OptionalMapToOptional") // A lost race is empty, and so is the answer when nothing may start.
    Optional<Payment> start(Payment known, String token, Method method) {
        return OptimisticRetry.untilWon(
                accepts(known, token) ? withdraw(known) : known,
                () -> table.get(known.id()),
                payment -> accepts(payment, token) && payment.openAttempt().isEmpty()
                        ? payments.attempt(payment, method, new TimeBudget(clock))
                                .map(Optional::of)
                        : Optional.of(Optional.empty()));
    }
}
