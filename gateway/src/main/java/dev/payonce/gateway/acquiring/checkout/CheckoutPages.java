package dev.payonce.gateway.acquiring.checkout;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.acquiring.payment.Method;
import dev.payonce.gateway.acquiring.payment.Payment;
import dev.payonce.gateway.acquiring.payment.PaymentId;
import dev.payonce.gateway.acquiring.payment.PaymentTable;
import dev.payonce.gateway.acquiring.payment.PaymentViews;
import dev.payonce.gateway.acquiring.payment.PaymentWatchers;
import dev.payonce.gateway.acquiring.payment.Sale;
import dev.payonce.gateway.acquiring.store.Stores;
import dev.payonce.gateway.core.instruction.Flow;
import dev.payonce.gateway.core.instruction.InstructionRequest;
import dev.payonce.gateway.core.instruction.State;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.http.Connections;
import dev.payonce.gateway.infra.http.QrCodes;
import dev.payonce.gateway.infra.value.OrderNo;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.connector.Form;
import io.helidon.http.Status;
import io.helidon.webserver.http.HttpRouting;
import java.net.URI;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** {@code /checkout}. Every form is answered by a redirect, so a reload never sends one again. */
public record CheckoutPages(
        Checkouts checkouts,
        PaymentTable table,
        PaymentWatchers watches,
        PaymentViews views,
        Stores stores,
        URI publicUrl) {
    private static final String PAGE = "/checkout/{merchant}/{order_no}/{hash}";
    /** Below the time after which proxies and wallets' browsers give up on a quiet request. */
    private static final Duration LONGEST_POLL = Duration.ofSeconds(25);

    public void register(HttpRouting.Builder routing) {
        routing.get(PAGE, Visit.page(this::show))
                .post(PAGE + "/pay", Visit.page(this::pay))
                .post(PAGE + "/cancel", Visit.page(this::cancel))
                .get(PAGE + "/signed-in/{token}", Visit.page(this::signedIn))
                .get(PAGE + "/status", Visit.page(this::status))
                .get(PAGE + "/qr.svg", Visit.page(this::qrCode));
    }

    private void show(Visit visit) {
        Payment payment = table.get(id(visit));
        Visitor visitor = visit.visitor();
        boolean fromForm = visit.query()
                .get("try")
                .equals(Integer.toString(payment.attempts().size()));
        Sale.Checkout checkout = requireNonNull(payment.sale().checkout());
        visit.render(
                Status.OK_200,
                "checkout",
                new Models.Checkout(
                        Models.Bill.of(payment, stores.of(payment.id().merchant())),
                        checkouts.visit(payment, visitor, fromForm),
                        new Models.Handle(path(payment), checkouts.token(payment), Screen.stamp(payment)),
                        visitor,
                        checkout.returnUrl(),
                        trouble(visit),
                        checkouts
                                .rush(payment, visitor, views.of(payment).queue())
                                .orElse(null),
                        payment.attempts().stream().anyMatch(attempt -> attempt.state() == State.STRAY)));
    }

    private static @Nullable Phrase trouble(Visit visit) {
        if (!visit.query().has("trouble")) {
            return null;
        }
        return visit.query().get("trouble").equals("busy") ? Phrase.TOO_MANY : Phrase.COULD_NOT_START;
    }

    private void pay(Visit visit) {
        Payment payment = table.get(id(visit));
        Form form = visit.form();
        String token = form.get("token");
        visit.redirect(checkouts.ways(payment, visit.visitor()).stream()
                .filter(way -> way.id().equals(form.get("way")) && checkouts.accepts(payment, token))
                .findFirst()
                .map(way -> way.flow() == Flow.IN_WALLET
                        ? signIn(visit, payment, token, way.provider())
                        : start(visit, payment, token, way, null))
                .orElse(path(payment)));
    }

    /** The way back carries the form's token, which binds the sign-in to this checkout and to one attempt. */
    private String signIn(Visit visit, Payment payment, String token, Provider provider) {
        URI back = URI.create(publicUrl + path(payment) + "/signed-in/" + token);
        return checkouts
                .signInUrl(payment, provider, back)
                .map(URI::toString)
                .orElseGet(() -> start(visit, payment, token, new PaymentOption(provider, Flow.QR), null));
    }

    private void signedIn(Visit visit) {
        Payment payment = table.get(id(visit));
        Provider wallet = visit.visitor().wallet();
        String token = visit.path("token");
        if (wallet == null || !checkouts.accepts(payment, token)) {
            visit.redirect(path(payment));
            return;
        }
        Connections.keepOpen();
        String code = visit.query().get(wallet.signInCodeParameter());
        visit.redirect(start(visit, payment, token, new PaymentOption(wallet, Flow.IN_WALLET), code));
    }

    /** Starts the attempt, and gives the address to go on to. */
    private String start(Visit visit, Payment payment, String token, PaymentOption way, @Nullable String signInCode) {
        String path = path(payment);
        try {
            String payerId = signInCode == null ? null : checkouts.payerId(payment, way.provider(), signInCode);
            var payer = new InstructionRequest.Payer(payerId, visit.visitor().address(), publicUrl + path);
            return checkouts
                    .start(payment, token, new Method.Order(way.provider(), way.flow(), payer))
                    .map(started -> path + "?try=" + started.attempts().size())
                    .orElse(path);
        } catch (Refusal refusal) {
            return path + (refusal.isShed() ? "?trouble=busy" : "?trouble=1");
        }
    }

    private void cancel(Visit visit) {
        Payment payment = table.get(id(visit));
        visit.redirect(
                path(checkouts.accepts(payment, visit.form().get("token")) ? checkouts.withdraw(payment) : payment));
    }

    /** Answers with the payment's stamp, once it is no longer the one that the page has seen. */
    private void status(Visit visit) {
        String seen = visit.query().get("seen");
        Payment payment =
                watches.await(id(visit), latest -> !Screen.stamp(latest).equals(seen), LONGEST_POLL);
        visit.send("text/plain", Screen.stamp(payment).getBytes(UTF_8));
    }

    private void qrCode(Visit visit) {
        String code = table.get(id(visit)).meansToPay().get(PaymentViews.QR_CODE);
        if (code == null) {
            throw Refusal.notFound("QR code");
        }
        visit.send(QrCodes.SVG, QrCodes.svg(code));
    }

    /** The hash is checked before anything is read, so a wrong address tells nothing about what exists. */
    private PaymentId id(Visit visit) {
        var id = new PaymentId(visit.merchant(), new OrderNo(visit.path("order_no")));
        String hash = visit.path("hash");
        if (!Vault.same(views.checkoutPath(id), "/checkout/" + id + "/" + hash)
                && views.retiredCheckoutHash(id, hash)
                        .filter(at -> checkouts.outlasts(id, at))
                        .isEmpty()) {
            throw Refusal.notFound("such page");
        }
        return id;
    }

    private String path(Payment payment) {
        return views.checkoutPath(payment.id());
    }
}
