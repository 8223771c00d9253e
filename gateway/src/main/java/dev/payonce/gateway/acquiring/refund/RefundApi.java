package dev.payonce.gateway.acquiring.refund;

import static dev.payonce.gateway.core.api.Scope.READ;
import static dev.payonce.gateway.core.api.Scope.REFUND;
import static dev.payonce.gateway.infra.value.Refusal.Kind.CONFLICT;
import static dev.payonce.gateway.infra.value.Refusal.Kind.NOT_FOUND;
import static dev.payonce.gateway.infra.value.Refusal.Kind.UNPROCESSABLE;

import dev.payonce.gateway.acquiring.payment.PaymentId;
import dev.payonce.gateway.acquiring.payment.PaymentTable;
import dev.payonce.gateway.acquiring.payment.RefundView;
import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.ApprovalBy;
import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.Paging;
import dev.payonce.gateway.core.api.Query;
import dev.payonce.gateway.core.api.Refuses;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.core.api.Wait;
import dev.payonce.gateway.core.degradation.TimeBudget;
import dev.payonce.gateway.infra.schema.Amount;
import dev.payonce.gateway.infra.schema.BusinessNumber;
import dev.payonce.gateway.infra.schema.TextLine;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.OrderNo;
import dev.payonce.gateway.infra.value.Page;
import java.util.Currency;
import org.jspecify.annotations.Nullable;

/** Money going back to payers. */
@Tag("Refunds")
public record RefundApi(Refunds refunds, RefundIndex index, PaymentTable payments) {
    /**
     * A refund of part or all of a payment.
     *
     * @param refundNo Your own number for the refund. It is the idempotency key, and never expires.
     * @param orderNo The payment to refund.
     * @param amount How much of the price to give back, in minor units.
     * @param reason Why. The payer may see it.
     */
    record RefundRequest(
            @BusinessNumber String refundNo,
            @BusinessNumber String orderNo,
            @Amount long amount,
            @TextLine(80) @Nullable String reason) {
        PaymentId payment(MerchantId merchant) {
            return new PaymentId(merchant, new OrderNo(orderNo));
        }
    }

    /**
     * Which refunds are listed.
     *
     * @param orderNo Only the refunds of this payment.
     */
    @Query
    record Filter(@Nullable String orderNo) {}

    /** Refund a payment, in whole or in part, once. Read the answer's status: it may still be `accepted`. */
    @Http("POST /v1/refunds")
    @Allow(REFUND)
    @ApprovalBy("refunded")
    @Refuses({NOT_FOUND, CONFLICT, UNPROCESSABLE})
    Created<RefundView> createRefund(MerchantId merchant, RefundRequest request, TimeBudget budget) {
        var terms =
                new Refunds.Request(request.refundNo(), request.payment(merchant), request.amount(), request.reason());
        return refunds.refund(terms, budget).map(RefundView::of);
    }

    ApprovalNeed refunded(MerchantId merchant, RefundRequest request) {
        Currency currency =
                payments.get(request.payment(merchant)).sale().amount().currency();
        return ApprovalNeed.forAmount(merchant, new Money(request.amount(), currency))
                .numbered(request.refundNo())
                .about("payments", request.orderNo());
    }

    /** Read a refund, or wait for its outcome. */
    @Http("GET /v1/refunds/{refund_no}")
    @Allow({REFUND, READ})
    RefundView getRefund(MerchantId merchant, String refundNo, Wait wait) {
        return RefundView.of(refunds.get(merchant, refundNo, wait.duration()));
    }

    /** List refunds, newest first. */
    @Http("GET /v1/refunds")
    @Allow(READ)
    Page<RefundView> listRefunds(MerchantId merchant, Filter filter, Paging paging) {
        return index.list(merchant, filter.orderNo(), paging.cursor("R"), paging.limit())
                .map(RefundView::of);
    }
}
