package dev.payonce.gateway.acquiring.payment;

import static dev.payonce.gateway.core.api.Scope.PAY;
import static dev.payonce.gateway.core.api.Scope.READ;
import static dev.payonce.gateway.infra.value.Refusal.Kind.CONFLICT;
import static dev.payonce.gateway.infra.value.Refusal.Kind.NOT_FOUND;
import static dev.payonce.gateway.infra.value.Refusal.Kind.THROTTLED;
import static dev.payonce.gateway.infra.value.Refusal.Kind.UNPROCESSABLE;

import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.Call;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.Paging;
import dev.payonce.gateway.core.api.Produces;
import dev.payonce.gateway.core.api.Refuses;
import dev.payonce.gateway.core.api.Responds;
import dev.payonce.gateway.core.api.Response;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.core.api.Wait;
import dev.payonce.gateway.core.degradation.TimeBudget;
import dev.payonce.gateway.infra.file.Download;
import dev.payonce.gateway.infra.http.QrCodes;
import dev.payonce.gateway.infra.schema.MoreFields;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.LogContext;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.OrderNo;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.Duration;

/** Money coming in from payers. */
@Tag("Payments")
public record PaymentApi(
        Payments payments,
        PaymentExtension extensions,
        Closing closing,
        PaymentWatchers watches,
        PaymentList list,
        PaymentLog log,
        PaymentViews views) {
    /**
     * Take a payment, once. Send `pay_code` if the till scanned the payer, `provider` for a QR code or another flow, or
     * neither for a hosted checkout. 201 means that a new payment, or a new attempt on a failed one, is recorded. It does
     * not mean paid: read the answer's `status`.
     */
    @Http("POST /v1/payments")
    @Allow(PAY)
    @Refuses({NOT_FOUND, CONFLICT, UNPROCESSABLE, THROTTLED})
    Created<PaymentView> createPayment(Call call, PaymentRequest request, MoreFields more, TimeBudget budget) {
        PayRequest wanted = request.toPay(call.merchant(), sale -> extensions.read(more, call::has, sale));
        more.requireAllTaken();
        Created<Payment> created = payments.pay(wanted, budget);
        Created<PaymentView> answer = created.map(payment -> views.of(payment, budget.place()));
        log.answered(created, budget);
        return answer;
    }

    /** Read a payment, or wait for its outcome. */
    @Http("GET /v1/payments/{order_no}")
    @Allow({PAY, READ})
    PaymentView getPayment(MerchantId merchant, String orderNo, Wait wait) {
        return views.of(await(merchant, orderNo, wait.duration()));
    }

    /** List payments, newest first. */
    @Http("GET /v1/payments")
    @Allow(READ)
    Page<PaymentView> listPayments(MerchantId merchant, PaymentList.Filter filter, Paging paging) {
        return list.list(merchant, filter, paging.cursor(), paging.limit()).map(views::of);
    }

    /**
     * Close an order that is not paid. 200 means that it is over, unpaid. 202 means that the provider has not confirmed
     * yet, and it may still be paid: wait for its `status`.
     */
    @Http("POST /v1/payments/{order_no}/close")
    @Allow(PAY)
    @Responds({200, 202})
    @Refuses(CONFLICT)
    Response<PaymentView> closePayment(MerchantId merchant, String orderNo, TimeBudget budget) {
        Payment payment = closing.close(id(merchant, orderNo), budget);
        return new Response.Json<>(payment.status() == Status.ACCEPTED ? 202 : 200, views.of(payment));
    }

    /**
     * Draw a payment's `qr_code`, for as long as it has one.
     *
     * @param orderNo The payment whose QR code is drawn.
     */
    @Http("GET /v1/payments/{order_no}/qr.svg")
    @Allow({PAY, READ})
    @Produces(QrCodes.SVG)
    Download getPaymentQrSvg(MerchantId merchant, String orderNo) {
        String qrCode = views.of(await(merchant, orderNo, Duration.ZERO)).qrCode();
        if (qrCode == null) {
            throw Refusal.notFound("QR code that can pay this order now");
        }
        return Download.inline(QrCodes.SVG, QrCodes.svg(qrCode));
    }

    /** Read a payment's evidence and timeline. */
    @Http("GET /v1/payments/{order_no}/log")
    @Allow({PAY, READ})
    PaymentLog.View getPaymentLog(MerchantId merchant, String orderNo) {
        return log.of(await(merchant, orderNo, Duration.ZERO));
    }

    private Payment await(MerchantId merchant, String orderNo, Duration wait) {
        return watches.await(id(merchant, orderNo), payment -> payment.status() != Status.ACCEPTED, wait);
    }

    private static PaymentId id(MerchantId merchant, String orderNo) {
        var id = new PaymentId(merchant, new OrderNo(orderNo));
        LogContext.aboutOrder(merchant, id.orderNo());
        return id;
    }
}
