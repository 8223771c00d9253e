package dev.payonce.gateway.api;

import static dev.payonce.gateway.core.api.Scope.ADMIN;

import dev.payonce.gateway.clearing.settlement.Remittances;
import dev.payonce.gateway.clearing.settlement.Statement;
import dev.payonce.gateway.clearing.settlement.Statements;
import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Refusal;
import io.helidon.webserver.http.HttpRouting;
import java.time.InstantSource;
import java.util.Currency;
import java.util.Set;

/** The operator's side of a net in a foreign currency: what is to be paid, and the record that it was. */
public record RemittanceRoutes(Remittances remittances, Statements statements, InstantSource clock) {
    private static final String REMITTANCE = "/v1/admin/merchants/{merchant}/settlements/{id}/remittance";
    private static final long MAX_COST_FEN = 1_000_000_000_000_000L;

    private static final Set<String> FIELDS = Set.of("reference", "cost");

    public void register(HttpRouting.Builder routing, Guard guard) {
        routing.get("/v1/admin/payables", guard.allow(this::list, ADMIN))
                .post(REMITTANCE, guard.allow(this::record, this::remitted, ADMIN))
                .get(REMITTANCE, guard.allow(this::get, ADMIN));
    }

    private void list(Call call) {
        Query query = call.query("cursor", "limit");
        call.answer(remittances.payable(query.cursor(Statements.ID_PREFIX), query.limit()));
    }

    private void record(Call call) {
        Body body = call.body(FIELDS);
        call.answerCreate(remittances.record(new Remittances.Remittance(
                call.serial("merchant", "merchant"),
                call.path("id"),
                body.text("reference", 64),
                body.whole("cost", 1, MAX_COST_FEN),
                call.credential(),
                clock.instant())));
    }

    /** The cost is only the user's word, so stating a small one must not clear a large net. */
    private ApprovalNeed remitted(Call call) {
        Money cost = Money.fen(call.body(FIELDS).whole("cost", 1, MAX_COST_FEN));
        var merchant = new MerchantId(call.serial("merchant", "merchant"));
        Statement settlement = statements.get(merchant, call.path("id"));
        Money larger = settlement.net() > cost.minor()
                ? new Money(settlement.net(), Currency.getInstance(settlement.currency()))
                : cost;
        return ApprovalNeed.forAmount(merchant, larger)
                .numbered(settlement.id())
                .about("settlements", settlement.id());
    }

    private void get(Call call) {
        call.query();
        call.answer(remittances
                .find(new MerchantId(call.serial("merchant", "merchant")), call.path("id"))
                .orElseThrow(() -> Refusal.notFound("remittance for that settlement")));
    }
}
