package dev.payonce.gateway.api;

import static dev.payonce.gateway.core.api.Scope.PAY;
import static dev.payonce.gateway.core.api.Scope.READ;

import dev.payonce.gateway.acquiring.payment.Closing;
import dev.payonce.gateway.acquiring.payment.Payment;
import dev.payonce.gateway.acquiring.payment.PaymentId;
import dev.payonce.gateway.acquiring.payment.PaymentList;
import dev.payonce.gateway.acquiring.payment.PaymentLog;
import dev.payonce.gateway.acquiring.payment.PaymentViews;
import dev.payonce.gateway.acquiring.payment.PaymentWatchers;
import dev.payonce.gateway.acquiring.payment.Payments;
import dev.payonce.gateway.acquiring.payment.Status;
import dev.payonce.gateway.infra.http.Pages;
import dev.payonce.gateway.infra.http.QrCodes;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.LogContext;
import dev.payonce.gateway.infra.value.OrderNo;
import dev.payonce.gateway.infra.value.Refusal;
import io.helidon.webserver.http.HttpRouting;
import java.time.Duration;
import java.util.Set;

/** {@code /v1/payments}. */
public record PaymentRoutes(
        Payments payments,
        Closing closing,
        PaymentWatchers watches,
        PaymentList list,
        PaymentLog log,
        PaymentViews views) {

    public void register(HttpRouting.Builder routing, Guard guard) {
        routing.post("/v1/payments", guard.allow(this::pay, PAY))
                .get("/v1/payments/{order_no}", guard.allow(this::get, PAY, READ))
                .get("/v1/payments", guard.allow(this::list, READ))
                .post("/v1/payments/{order_no}/close", guard.allow(this::close, PAY))
                .get("/v1/payments/{order_no}/qr.svg", guard.allow(this::drawQr, PAY, READ))
                .get("/v1/payments/{order_no}/log", guard.allow(this::log, PAY, READ));
    }

    private void pay(Call call) {
        Created<Payment> created = payments.pay(PayRequests.read(call), call.budget());
        try {
            call.answerCreate(
                    created.map(payment -> views.of(payment, call.budget().place())));
        } finally {
            log.answered(created, call.budget());
        }
    }

    private void get(Call call) {
        call.answer(views.of(await(call, call.query("wait").waitFor())));
    }

    private void list(Call call) {
        Query query = call.query("status", "store", "terminal", "from", "to", "cursor", "limit");
        var filter = new PaymentList.Filter(
                query.choice("status", Status.class),
                query.text("store"),
                query.text("terminal"),
                query.time("from"),
                query.time("to"));
        call.answer(list.list(call.merchant(), filter, query.text("cursor"), query.limit())
                .map(views::of));
    }

    private void close(Call call) {
        call.body(Set.of());
        Payment payment = closing.close(id(call), call.budget());
        call.answer(payment.status() == Status.ACCEPTED ? 202 : 200, views.of(payment));
    }

    private void drawQr(Call call) {
        call.query();
        String qrCode = views.of(await(call, Duration.ZERO)).qrCode();
        if (qrCode == null) {
            throw Refusal.notFound("QR code that can pay this order now");
        }
        Pages.send(call.response(), QrCodes.SVG, QrCodes.svg(qrCode));
    }

    private void log(Call call) {
        call.query();
        call.answer(log.of(await(call, Duration.ZERO)));
    }

    private Payment await(Call call, Duration wait) {
        return watches.await(id(call), payment -> payment.status() != Status.ACCEPTED, wait);
    }

    private static PaymentId id(Call call) {
        var orderNo = new OrderNo(call.path("order_no"));
        LogContext.aboutOrder(call.merchant(), orderNo);
        return new PaymentId(call.merchant(), orderNo);
    }
}
