package dev.payonce.gateway.api;

import static dev.payonce.gateway.api.ApprovalRule.NO_APPROVAL;
import static dev.payonce.gateway.clearing.reconciliation.Resolution.MAX_NAME_CHARS;
import static dev.payonce.gateway.clearing.reconciliation.Resolution.MAX_TEXT_CHARS;
import static dev.payonce.gateway.core.api.Scope.ADMIN;
import static dev.payonce.gateway.core.api.Scope.READ;
import static dev.payonce.gateway.core.api.Scope.RECONCILE;

import dev.payonce.gateway.clearing.reconciliation.Discrepancies;
import dev.payonce.gateway.clearing.reconciliation.Discrepancy;
import dev.payonce.gateway.clearing.reconciliation.Resolution;
import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import io.helidon.webserver.http.HttpRouting;
import java.util.Currency;
import java.util.Set;
import java.util.function.Supplier;

/** {@code /v1/discrepancies}, and the operator's own queue: the rows of shared accounts that are no merchant's. */
public record DiscrepancyRoutes(Discrepancies discrepancies) {
    private static final Set<String> RESOLUTION = Set.of("outcome", "provider_fee", "resolved_by", "reason");

    private static final Set<String> OPERATORS_RESOLUTION = Set.of("outcome", "merchant", "resolved_by", "reason");
    private static final MerchantId OPERATOR = MerchantId.INSTALLATION;

    public void register(HttpRouting.Builder routing, Guard guard) {
        routing.get("/v1/discrepancies", guard.allow(call -> list(call, call::merchant), READ, RECONCILE))
                .get("/v1/discrepancies/{id}", guard.allow(call -> get(call, call::merchant), READ, RECONCILE))
                .post(
                        "/v1/discrepancies/{id}/notes",
                        guard.allow(call -> note(call, call::merchant), NO_APPROVAL, RECONCILE))
                .post("/v1/discrepancies/{id}/resolution", guard.allow(this::resolve, this::resolved, RECONCILE))
                .get("/v1/admin/discrepancies", guard.allow(call -> list(call, () -> OPERATOR), ADMIN))
                .get("/v1/admin/discrepancies/{id}", guard.allow(call -> get(call, () -> OPERATOR), ADMIN))
                .post(
                        "/v1/admin/discrepancies/{id}/notes",
                        guard.allow(call -> note(call, () -> OPERATOR), NO_APPROVAL, ADMIN))
                .post(
                        "/v1/admin/discrepancies/{id}/resolution",
                        guard.allow(this::resolveAsOperator, this::resolvedAsOperator, ADMIN));
    }

    private void list(Call call, Supplier<MerchantId> whose) {
        Query query = call.query("status", "kind", "order_no", "cursor", "limit");
        var filter = new Discrepancies.Filter(
                query.choice("status", Discrepancy.Status.class),
                query.choice("kind", Discrepancy.Kind.class),
                query.text("order_no"));
        call.answer(discrepancies.list(whose.get(), filter, query.serialCursor(0), query.limit()));
    }

    private void get(Call call, Supplier<MerchantId> whose) {
        call.query();
        call.answer(discrepancies.get(whose.get(), id(call)));
    }

    private void note(Call call, Supplier<MerchantId> whose) {
        Body body = call.body(Set.of("author", "owner", "text"));
        call.answer(discrepancies.note(
                whose.get(),
                id(call),
                body.text("author", MAX_NAME_CHARS),
                body.textOrNull("owner", MAX_NAME_CHARS),
                body.textOrNull("text", MAX_TEXT_CHARS)));
    }

    private void resolve(Call call) {
        Resolution resolution = resolution(call, RESOLUTION);
        call.answerCreate(discrepancies.resolveAsMerchant(call.merchant(), id(call), resolution));
    }

    private void resolveAsOperator(Call call) {
        Resolution resolution = resolution(call, OPERATORS_RESOLUTION);
        call.answerCreate(discrepancies.resolve(OPERATOR, id(call), resolution));
    }

    private static Resolution resolution(Call call, Set<String> fields) {
        Body body = call.body(fields);
        return new Resolution(
                body.choice("outcome", Resolution.Outcome.class),
                body.has("provider_fee") ? body.signedAmount("provider_fee") : null,
                body.text("resolved_by", MAX_NAME_CHARS),
                call.credential(),
                body.text("reason", MAX_TEXT_CHARS),
                body.has("merchant") ? new MerchantId(body.whole("merchant", 1, Long.MAX_VALUE)) : null);
    }

    private ApprovalNeed resolved(Call call) {
        long fee = call.body(RESOLUTION).signedAmount("provider_fee");
        return need(call, call.merchant(), fee).about("discrepancies", Long.toString(id(call)));
    }

    private ApprovalNeed resolvedAsOperator(Call call) {
        call.body(OPERATORS_RESOLUTION);
        return need(call, OPERATOR, 0).about("discrepancies", "shared-" + id(call));
    }

    private ApprovalNeed need(Call call, MerchantId whose, long fee) {
        Discrepancy found = discrepancies.get(whose, id(call));
        var amount = new Money(Math.abs(found.difference()) + Math.abs(fee), Currency.getInstance(found.currency()));
        return ApprovalNeed.forAmount(whose, amount).numbered(call.path("id"));
    }

    private static long id(Call call) {
        return call.serial("id", "discrepancy");
    }
}
