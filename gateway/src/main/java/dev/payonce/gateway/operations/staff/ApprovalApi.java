package dev.payonce.gateway.operations.staff;

import static dev.payonce.gateway.core.api.Scope.ADMIN;
import static dev.payonce.gateway.core.api.Scope.MANAGE;
import static dev.payonce.gateway.core.api.Scope.PAYOUT;
import static dev.payonce.gateway.core.api.Scope.READ;
import static dev.payonce.gateway.core.api.Scope.RECONCILE;
import static dev.payonce.gateway.core.api.Scope.REFUND;
import static dev.payonce.gateway.core.api.Scope.STORED_VALUE;
import static dev.payonce.gateway.infra.value.Refusal.Kind.CONFLICT;

import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.Call;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.NoApproval;
import dev.payonce.gateway.core.api.Paging;
import dev.payonce.gateway.core.api.Query;
import dev.payonce.gateway.core.api.Refuses;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.infra.schema.Default;
import dev.payonce.gateway.infra.schema.Keywords;
import dev.payonce.gateway.infra.schema.TextLine;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.ProblemCode;
import org.jspecify.annotations.Nullable;

/**
 * Dual approval of what users ask for. There is no operation that approves: a second user sends the same request, with
 * its id in the header PayOnce-Approval.
 */
@Tag("Approvals")
public record ApprovalApi(Approvals approvals) {
    enum Show {
        OPEN,
        ALL
    }

    /**
     * Which requests are listed.
     *
     * @param show `open` leaves out those that have ended.
     * @param subject Only the requests about this record, such as `payments/A-1`.
     */
    @Query
    record Filter(
            @Default("all") @Keywords("{'type':null}") Show show,
            @Nullable String subject) {}

    /**
     * A decision not to approve.
     *
     * @param reason Why, for the user who asked.
     */
    record Rejection(@TextLine(200) String reason) {}

    /** List the movements of money that users asked for, newest first. */
    @Http("GET /v1/approvals")
    @Allow(READ)
    Page<ApprovalView> listApprovals(Call call, Filter filter, Paging paging) {
        return list(call, call.merchant(), filter, paging);
    }

    /** List all merchants' requests and the admins' sensitive changes, newest first. */
    @Http("GET /v1/admin/approvals")
    @Allow(ADMIN)
    Page<ApprovalView> listAllApprovals(Call call, Filter filter, Paging paging) {
        return list(call, null, filter, paging);
    }

    /** Read a request. */
    @Http("GET /v1/approvals/{id}")
    @Allow(READ)
    ApprovalView getApproval(Call call, String id) {
        return ApprovalView.of(approvals.get(call.merchant(), id), call.user());
    }

    /** Read any merchant's request, or an admin's sensitive change. */
    @Http("GET /v1/admin/approvals/{id}")
    @Allow(ADMIN)
    ApprovalView getAdminApproval(Call call, String id) {
        return ApprovalView.of(approvals.get(null, id), call.user());
    }

    /** Reject a request that is waiting. Only a signed-in user who could approve it can. */
    @Http("POST /v1/approvals/{id}/rejection")
    @Allow({REFUND, PAYOUT, MANAGE, STORED_VALUE, RECONCILE})
    @NoApproval
    @Refuses(CONFLICT)
    ApprovalView rejectApproval(Call call, String id, Rejection rejection) {
        return reject(call, approvals.get(call.merchant(), id), rejection);
    }

    /** Reject an admin's request for a sensitive change. */
    @Http("POST /v1/admin/approvals/{id}/rejection")
    @Allow(ADMIN)
    @NoApproval
    @Refuses(CONFLICT)
    ApprovalView rejectAdminApproval(Call call, String id, Rejection rejection) {
        return reject(call, approvals.get(MerchantId.INSTALLATION, id), rejection);
    }

    private Page<ApprovalView> list(Call call, @Nullable MerchantId merchant, Filter filter, Paging paging) {
        var wanted = new Approvals.Filter(merchant, filter.subject(), filter.show() == Show.OPEN);
        return approvals
                .list(wanted, paging.cursor(Approvals.ID_PREFIX), paging.limit())
                .map(approval -> ApprovalView.of(approval, call.user()));
    }

    private ApprovalView reject(Call call, Approval waiting, Rejection rejection) {
        if (!waiting.request().isOpenTo(call.user())) {
            throw ProblemCode.FORBIDDEN.refuse("Only a user who could approve this can reject it.");
        }
        return ApprovalView.of(approvals.reject(waiting, call.credential(), rejection.reason()), call.user());
    }
}
