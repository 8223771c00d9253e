package dev.payonce.gateway.api;

import static dev.payonce.gateway.core.api.Scope.PAYOUT;
import static dev.payonce.gateway.core.api.Scope.READ;

import dev.payonce.gateway.acquiring.payout.PayoutId;
import dev.payonce.gateway.acquiring.payout.PayoutRequest;
import dev.payonce.gateway.acquiring.payout.PayoutTable;
import dev.payonce.gateway.acquiring.payout.PayoutView;
import dev.payonce.gateway.acquiring.payout.Payouts;
import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.core.instruction.EvidenceLog;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Recipient;
import io.helidon.webserver.http.HttpRouting;
import java.time.Duration;
import java.util.List;
import java.util.Set;

/** {@code /v1/payouts}. */
public record PayoutRoutes(Payouts payouts, PayoutTable table, EvidenceLog evidence) {
    private static final Set<String> FIELDS =
            Set.of("payout_no", "amount", "currency", "provider", "recipient", "remark");
    private static final String ACCOUNT = "recipient.account";
    private static final String NAME = "recipient.name";

    private record Log(String payoutNo, List<EvidenceLog.Item> evidence) {}

    public void register(HttpRouting.Builder routing, Guard guard) {
        routing.post("/v1/payouts", guard.allow(this::pay, PayoutRoutes::paidOut, PAYOUT))
                .get("/v1/payouts/{payout_no}", guard.allow(this::get, PAYOUT, READ))
                .get("/v1/payouts/{payout_no}/log", guard.allow(this::log, PAYOUT, READ))
                .get("/v1/payouts", guard.allow(this::list, READ));
    }

    private void pay(Call call) {
        call.answerCreate(
                payouts.payFromOwnAccount(request(call), call.budget()).map(PayoutView::of));
    }

    private static ApprovalNeed paidOut(Call call) {
        PayoutRequest request = request(call);
        return ApprovalNeed.forAmount(call.merchant(), request.amount())
                .numbered(request.id().payoutNo());
    }

    private static PayoutRequest request(Call call) {
        Body body = call.body(FIELDS);
        var id = new PayoutId(call.merchant(), body.number("payout_no"));
        body.requireYuan();
        return new PayoutRequest(
                id, Money.fen(body.amount("amount")), Text.provider(body), recipient(body), body.text("remark", 32));
    }

    private void get(Call call) {
        Duration wait = call.query("wait").waitFor();
        call.answer(PayoutView.of(payouts.get(id(call), wait)));
    }

    private void log(Call call) {
        call.query();
        PayoutId id = table.get(id(call)).id();
        call.answer(new Log(id.payoutNo(), evidence.about(id.merchant(), id.reference())));
    }

    private void list(Call call) {
        Query query = call.query("cursor", "limit");
        call.answer(
                table.list(call.merchant(), query.cursor("T"), query.limit()).map(PayoutView::of));
    }

    private static PayoutId id(Call call) {
        return new PayoutId(call.merchant(), call.path("payout_no"));
    }

    static Recipient recipient(Body body) {
        Body recipient = body.inner("recipient", Set.of(ACCOUNT, NAME));
        return new Recipient(recipient.text(ACCOUNT, 100), recipient.textOrNull(NAME, 50));
    }
}
