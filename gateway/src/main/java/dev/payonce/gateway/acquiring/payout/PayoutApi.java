package dev.payonce.gateway.acquiring.payout;

import static dev.payonce.gateway.core.api.Scope.PAYOUT;
import static dev.payonce.gateway.core.api.Scope.READ;
import static dev.payonce.gateway.infra.value.Refusal.Kind.CONFLICT;
import static dev.payonce.gateway.infra.value.Refusal.Kind.UNPROCESSABLE;

import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.ApprovalBy;
import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.Paging;
import dev.payonce.gateway.core.api.Refuses;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.core.api.Wait;
import dev.payonce.gateway.core.degradation.TimeBudget;
import dev.payonce.gateway.core.instruction.EvidenceLog;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.schema.Amount;
import dev.payonce.gateway.infra.schema.BusinessNumber;
import dev.payonce.gateway.infra.schema.DescribedAs;
import dev.payonce.gateway.infra.schema.SchemaName;
import dev.payonce.gateway.infra.schema.TextLine;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.ProblemCode;
import java.util.Currency;
import java.util.List;

/** Money going out to a person's wallet or card. */
@Tag("Payouts")
public record PayoutApi(Payouts payouts, PayoutTable table, EvidenceLog evidence) {
    /**
     * Money to be sent out.
     *
     * @param payoutNo Your own number for the payout. It is the idempotency key, and never expires.
     * @param amount How much to send, in fen.
     * @param currency It must be CNY.
     * @param provider The provider whose account the money leaves.
     * @param recipient Who gets the money.
     * @param remark What the money is for. WeChat Pay and Alipay show it to the recipient.
     */
    @SchemaName("PayoutRequest")
    record Request(
            @BusinessNumber String payoutNo,
            @Amount long amount,
            @DescribedAs(Currency.class) @TextLine(16) String currency,
            Provider provider,
            RecipientRequest recipient,
            @TextLine(32) String remark) {
        PayoutRequest by(MerchantId merchant) {
            if (!currency.equals(Money.CNY.getCurrencyCode())) {
                throw ProblemCode.UNSUPPORTED_CURRENCY.refuse("currency", "currency must be CNY");
            }
            return new PayoutRequest(
                    new PayoutId(merchant, payoutNo), Money.fen(amount), provider, recipient.recipient(), remark);
        }
    }

    /**
     * What the provider has said about a payout.
     *
     * @param payoutNo The payout that this log is about.
     * @param evidence The latest thousand messages about the payout, oldest first.
     */
    record PayoutLog(String payoutNo, List<EvidenceLog.Item> evidence) {}

    /** Send money out of the merchant's own provider account, once. Read the answer's `status`: it may still be `accepted`. */
    @Http("POST /v1/payouts")
    @Allow(PAYOUT)
    @ApprovalBy("paidOut")
    @Refuses({CONFLICT, UNPROCESSABLE})
    Created<PayoutView> createPayout(MerchantId merchant, Request request, TimeBudget budget) {
        return payouts.payFromOwnAccount(request.by(merchant), budget).map(PayoutView::of);
    }

    ApprovalNeed paidOut(MerchantId merchant, Request request) {
        return ApprovalNeed.forAmount(merchant, request.by(merchant).amount()).numbered(request.payoutNo());
    }

    /** Read a payout, or wait for its outcome. */
    @Http("GET /v1/payouts/{payout_no}")
    @Allow({PAYOUT, READ})
    PayoutView getPayout(MerchantId merchant, String payoutNo, Wait wait) {
        return PayoutView.of(payouts.get(new PayoutId(merchant, payoutNo), wait.duration()));
    }

    /** Read a payout's evidence. */
    @Http("GET /v1/payouts/{payout_no}/log")
    @Allow({PAYOUT, READ})
    PayoutLog getPayoutLog(MerchantId merchant, String payoutNo) {
        PayoutId id = table.get(new PayoutId(merchant, payoutNo)).id();
        return new PayoutLog(payoutNo, evidence.about(merchant, id.reference()));
    }

    /** List payouts, newest first. */
    @Http("GET /v1/payouts")
    @Allow(READ)
    Page<PayoutView> listPayouts(MerchantId merchant, Paging paging) {
        return table.list(merchant, paging.cursor("T"), paging.limit()).map(PayoutView::of);
    }
}
