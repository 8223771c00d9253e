package dev.payonce.gateway.operations.console;

import static dev.payonce.gateway.core.api.Scope.ADMIN;
import static dev.payonce.gateway.core.api.Scope.MANAGE;
import static dev.payonce.gateway.core.api.Scope.PAYOUT;
import static dev.payonce.gateway.core.api.Scope.READ;
import static dev.payonce.gateway.core.api.Scope.REFUND;

import dev.payonce.gateway.acquiring.payment.Payment;
import dev.payonce.gateway.acquiring.payment.PaymentId;
import dev.payonce.gateway.acquiring.payment.PaymentTable;
import dev.payonce.gateway.acquiring.payout.PayoutId;
import dev.payonce.gateway.acquiring.payout.PayoutTable;
import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.NoApproval;
import dev.payonce.gateway.core.api.Query;
import dev.payonce.gateway.core.api.Responds;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.infra.schema.TextLine;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.OrderNo;
import dev.payonce.gateway.infra.value.Page;
import java.util.List;

/** What the console's pages need beyond each feature's own operations. Programs may use these too. */
@Tag("Console")
public record ConsoleApi(
        Totals totals,
        Search search,
        LedgerEntries entries,
        Inquiries inquiries,
        PaymentTable payments,
        PayoutTable payouts) {
    /**
     * What is searched for.
     *
     * @param number The whole of a number or an id: your own, the gateway's or the provider's.
     */
    @Query
    record Wanted(@TextLine(128) String number) {}

    /**
     * Queries that are on their way to the provider.
     *
     * @param asked The numbers that are being asked about. One that was only just sent, or is already being asked about, is left out.
     */
    record Inquiry(List<String> asked) {}

    /** Read the running totals, by hour and by day. */
    @Http("GET /v1/totals")
    @Allow(READ)
    Totals.Figures getTotals(MerchantId merchant) {
        return totals.of(merchant);
    }

    /** Find whatever has this number. At most 50 records are listed. */
    @Http("GET /v1/search")
    @Allow(READ)
    Page<Search.Hit> search(MerchantId merchant, Wanted wanted) {
        return Page.whole(search.within(merchant, wanted.number()));
    }

    /** Find a number among all merchants' records and the alerts. At most 50 records are listed. */
    @Http("GET /v1/admin/search")
    @Allow(ADMIN)
    Page<Search.Hit> searchEverywhere(Wanted wanted) {
        return Page.whole(search.everywhere(wanted.number()));
    }

    /**
     * List the ledger entries of a payment's attempts and refunds, oldest first.
     *
     * @param orderNo Your own number for the payment.
     */
    @Http("GET /v1/payments/{order_no}/entries")
    @Allow(READ)
    Page<LedgerEntries.Line> listPaymentEntries(MerchantId merchant, String orderNo) {
        return Page.whole(entries.about(
                merchant, payment(merchant, orderNo).id().orderNo().value()));
    }

    /**
     * List a payout's ledger entries, oldest first.
     *
     * @param payoutNo Your own number for the payout.
     */
    @Http("GET /v1/payouts/{payout_no}/entries")
    @Allow(READ)
    Page<LedgerEntries.Line> listPayoutEntries(MerchantId merchant, String payoutNo) {
        return Page.whole(entries.about(
                merchant, payouts.get(new PayoutId(merchant, payoutNo)).id().reference()));
    }

    /**
     * Ask the provider now about the latest attempt and all that is open. The answers will be in the payment's log.
     *
     * @param orderNo Your own number for the payment.
     */
    @Http("POST /v1/payments/{order_no}/inquiries")
    @Allow({REFUND, MANAGE})
    @NoApproval
    @Responds(202)
    Inquiry askAboutPayment(MerchantId merchant, String orderNo) {
        return new Inquiry(inquiries.about(payment(merchant, orderNo)));
    }

    /**
     * Ask the provider now about a payout. The answer will be in the payout's log.
     *
     * @param payoutNo Your own number for the payout.
     */
    @Http("POST /v1/payouts/{payout_no}/inquiries")
    @Allow({PAYOUT, MANAGE})
    @NoApproval
    @Responds(202)
    Inquiry askAboutPayout(MerchantId merchant, String payoutNo) {
        return new Inquiry(inquiries.about(payouts.get(new PayoutId(merchant, payoutNo))));
    }

    private Payment payment(MerchantId merchant, String orderNo) {
        return payments.get(new PaymentId(merchant, new OrderNo(orderNo)));
    }
}
