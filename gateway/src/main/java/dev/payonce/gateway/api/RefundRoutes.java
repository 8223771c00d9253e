package dev.payonce.gateway.api;

import static dev.payonce.gateway.core.api.Scope.READ;
import static dev.payonce.gateway.core.api.Scope.REFUND;

import dev.payonce.gateway.acquiring.payment.PaymentId;
import dev.payonce.gateway.acquiring.payment.PaymentTable;
import dev.payonce.gateway.acquiring.payment.RefundView;
import dev.payonce.gateway.acquiring.refund.RefundIndex;
import dev.payonce.gateway.acquiring.refund.Refunds;
import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.OrderNo;
import io.helidon.webserver.http.HttpRouting;
import java.util.Currency;
import java.util.Set;

/** {@code /v1/refunds}. */
public record RefundRoutes(Refunds refunds, RefundIndex index, PaymentTable payments) {
    private static final Set<String> FIELDS = Set.of("refund_no", "order_no", "amount", "reason");

    public void register(HttpRouting.Builder routing, Guard guard) {
        routing.post("/v1/refunds", guard.allow(this::refund, this::refunded, REFUND))
                .get("/v1/refunds/{refund_no}", guard.allow(this::get, REFUND, READ))
                .get("/v1/refunds", guard.allow(this::list, READ));
    }

    private void refund(Call call) {
        call.answerCreate(refunds.refund(request(call), call.budget()).map(RefundView::of));
    }

    private ApprovalNeed refunded(Call call) {
        Refunds.Request request = request(call);
        Currency currency = payments.get(request.payment()).sale().amount().currency();
        return ApprovalNeed.forAmount(call.merchant(), new Money(request.amount(), currency))
                .numbered(request.refundNo())
                .about("payments", request.payment().orderNo().value());
    }

    private static Refunds.Request request(Call call) {
        Body body = call.body(FIELDS);
        return new Refunds.Request(
                body.number("refund_no"),
                new PaymentId(call.merchant(), new OrderNo(body.number("order_no"))),
                body.amount("amount"),
                body.textOrNull("reason", 80));
    }

    private void get(Call call) {
        call.answer(RefundView.of(refunds.get(
                call.merchant(), call.path("refund_no"), call.query("wait").waitFor())));
    }

    private void list(Call call) {
        Query query = call.query("order_no", "cursor", "limit");
        call.answer(index.list(call.merchant(), query.text("order_no"), query.cursor("R"), query.limit())
                .map(RefundView::of));
    }
}
