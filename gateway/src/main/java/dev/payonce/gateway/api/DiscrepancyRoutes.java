package dev.payonce.gateway.api;

import static dev.payonce.gateway.api.ApprovalRule.NO_APPROVAL;
import static dev.payonce.gateway.merchant.Scope.READ;
import static dev.payonce.gateway.merchant.Scope.RECONCILE;
import static dev.payonce.gateway.reconciliation.Resolution.MAX_NAME_CHARS;
import static dev.payonce.gateway.reconciliation.Resolution.MAX_TEXT_CHARS;

import dev.payonce.gateway.reconciliation.Discrepancies;
import dev.payonce.gateway.reconciliation.Discrepancy;
import dev.payonce.gateway.reconciliation.Resolution;
import dev.payonce.gateway.staff.ApprovalNeed;
import dev.payonce.gateway.value.Money;
import io.helidon.webserver.http.HttpRouting;
import java.util.Currency;
import java.util.Set;

/** {@code /v1/discrepancies}. */
public record DiscrepancyRoutes(Discrepancies discrepancies) {
    private static final Set<String> RESOLUTION = Set.of("outcome", "provider_fee", "resolved_by", "reason");

    public void register(HttpRouting.Builder routing, Guard guard) {
        routing.get("/v1/discrepancies", guard.allow(this::list, READ, RECONCILE))
                .get("/v1/discrepancies/{id}", guard.allow(this::get, READ, RECONCILE))
                .post("/v1/discrepancies/{id}/notes", guard.allow(this::note, NO_APPROVAL, RECONCILE))
                .post("/v1/discrepancies/{id}/resolution", guard.allow(this::resolve, this::resolved, RECONCILE));
    }

    private void list(Call call) {
        Query query = call.query("status", "kind", "order_no", "cursor", "limit");
        var filter = new Discrepancies.Filter(
                query.choice("status", Discrepancy.Status.class),
                query.choice("kind", Discrepancy.Kind.class),
                query.text("order_no"));
        call.answer(discrepancies.list(call.merchant(), filter, query.serialCursor(0), query.limit()));
    }

    private void get(Call call) {
        call.query();
        call.answer(discrepancies.get(call.merchant(), id(call)));
    }

    private void note(Call call) {
        Body body = call.body(Set.of("author", "owner", "text"));
        call.answer(discrepancies.note(
                call.merchant(),
                id(call),
                body.text("author", MAX_NAME_CHARS),
                body.textOrNull("owner", MAX_NAME_CHARS),
                body.textOrNull("text", MAX_TEXT_CHARS)));
    }

    private void resolve(Call call) {
        Body body = call.body(RESOLUTION);
        var resolution = new Resolution(
                body.choice("outcome", Resolution.Outcome.class),
                body.signedAmount("provider_fee"),
                body.text("resolved_by", MAX_NAME_CHARS),
                call.credential(),
                body.text("reason", MAX_TEXT_CHARS));
        call.answerCreate(discrepancies.resolveAsMerchant(call.merchant(), id(call), resolution));
    }

    private ApprovalNeed resolved(Call call) {
        long fee = call.body(RESOLUTION).signedAmount("provider_fee");
        Discrepancy found = discrepancies.get(call.merchant(), id(call));
        var amount = new Money(Math.abs(found.difference()) + Math.abs(fee), Currency.getInstance(found.currency()));
        return ApprovalNeed.forAmount(call.merchant(), amount)
                .numbered(call.path("id"))
                .about("discrepancies", Long.toString(id(call)));
    }

    private static long id(Call call) {
        return call.serial("id", "discrepancy");
    }
}
