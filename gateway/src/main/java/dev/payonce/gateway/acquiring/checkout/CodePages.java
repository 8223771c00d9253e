package dev.payonce.gateway.acquiring.checkout;

import dev.payonce.gateway.acquiring.payment.Payment;
import dev.payonce.gateway.acquiring.payment.PaymentId;
import dev.payonce.gateway.acquiring.payment.PaymentViews;
import dev.payonce.gateway.acquiring.store.Directory;
import dev.payonce.gateway.acquiring.store.Place;
import dev.payonce.gateway.acquiring.store.Stores;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.connector.Form;
import io.helidon.http.Status;
import io.helidon.webserver.http.HttpRouting;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * {@code /pay}, where printed codes lead. A scan is sent on to a form with its token in its address, so going back or
 * reloading meets the same token again.
 */
public record CodePages(CodeSales sales, Stores stores, PaymentViews views) {
    private static final String CODE = "/pay/{merchant}/{code}";
    private static final String LAST_FORM = "payonce_form";

    public void register(HttpRouting.Builder routing) {
        routing.get(CODE, Visit.page(this::scan))
                .get(CODE + "/{token}", Visit.page(visit -> answer(visit, null)))
                .post(CODE + "/{token}", Visit.page(visit -> answer(visit, visit.form())));
    }

    /** A payer who saw an error and scans again is shown the payment that they have just made, before any new form. */
    private void scan(Visit visit) {
        Place place = place(visit);
        boolean afresh = visit.query().has("new");
        String token = visit.cookie(LAST_FORM)
                .filter(last -> sales.paymentOf(place, last)
                        .flatMap(sales::find)
                        .filter(payment -> payment.openAttempt().isPresent()
                                || (!afresh && payment.paidAttempt().isPresent()))
                        .isPresent())
                .orElseGet(() -> sales.newToken(place));
        visit.redirect(codePath(place) + "/" + token);
    }

    private void answer(Visit visit, @Nullable Form posted) {
        Place place = place(visit);
        Directory directory = stores.of(visit.merchant());
        PaymentId id = sales.paymentOf(place, visit.path("token")).orElseThrow(() -> Refusal.notFound("such form"));
        Payment made = sales.find(id).orElse(null);
        String store = directory.get(place.id().store()).name();
        String table = place.kind() == Place.Kind.TABLE ? place.name() : null;
        if (made != null && posted != null) {
            goOn(visit, place, made, posted);
        } else if (made != null) {
            showUsed(visit, place, made, directory);
        } else if (!directory.isOpen(place)) {
            visit.notice(Status.CONFLICT_409, Phrase.DISABLED, Phrase.DISABLED_HINT);
        } else if (posted == null) {
            visit.render(Status.OK_200, "amount", new Models.AmountForm(store, table, "", "", null));
        } else {
            ringUp(
                    visit,
                    place,
                    id,
                    posted,
                    new Models.AmountForm(
                            store,
                            table,
                            posted.get("amount"),
                            posted.get("note").strip(),
                            null));
        }
    }

    private void ringUp(Visit visit, Place place, PaymentId id, Form posted, Models.AmountForm typed) {
        Money amount = Amounts.parse(typed.amount()).orElse(null);
        if (amount == null || !CodeSales.isNote(typed.note())) {
            visit.render(
                    Status.BAD_REQUEST_400,
                    "amount",
                    typed.refused(amount == null ? Phrase.BAD_AMOUNT : Phrase.BAD_NOTE));
            return;
        }
        String subject = typed.table() == null ? typed.store() : typed.store() + " · " + typed.table();
        try {
            sales.ringUp(id, place, subject, amount, typed.note())
                    .ifPresentOrElse(
                            payment -> goOn(visit, place, payment, posted),
                            () -> visit.render(Status.TOO_MANY_REQUESTS_429, "amount", typed.refused(Phrase.TOO_MANY)));
        } catch (Refusal refusal) {
            if (!refusal.isShed()) {
                throw refusal;
            }
            visit.render(
                    Status.create(refusal.kind().status), "amount", typed.refused(DegradationEffect.explain(refusal)));
        }
    }

    /** A form that comes again with another amount is told what it has already made. */
    private void goOn(Visit visit, Place place, Payment payment, Form posted) {
        String token = visit.path("token");
        boolean same = Amounts.parse(posted.get("amount"))
                .equals(Optional.of(payment.sale().amount()));
        visit.remember(LAST_FORM, token, codePath(place), CodeSales.LIFE);
        visit.redirect(same ? views.checkoutPath(payment.id()) : codePath(place) + "/" + token);
    }

    /** A new form is offered only while nothing is being confirmed. */
    private void showUsed(Visit visit, Place place, Payment payment, Directory directory) {
        String checkout = views.checkoutPath(payment.id());
        if (payment.openAttempt().isPresent()) {
            visit.redirect(checkout);
            return;
        }
        Instant paidAt =
                payment.paidAttempt().map(paid -> paid.progress().since()).orElse(null);
        visit.render(
                Status.OK_200,
                "used",
                new Models.UsedForm(Models.Bill.of(payment, directory), paidAt, checkout, codePath(place) + "?new=1"));
    }

    private Place place(Visit visit) {
        return stores.find(visit.merchant())
                .flatMap(directory -> directory.withCode(visit.path("code")))
                .orElseThrow(() -> Refusal.notFound("such code"));
    }

    private static String codePath(Place place) {
        return place.codePath().orElseThrow();
    }
}
