package dev.payonce.gateway.storedvalue.account;

import static dev.payonce.gateway.core.api.Scope.READ;
import static dev.payonce.gateway.core.api.Scope.STORED_VALUE;
import static dev.payonce.gateway.infra.value.Refusal.Kind.CONFLICT;
import static dev.payonce.gateway.infra.value.Refusal.Kind.NOT_FOUND;
import static dev.payonce.gateway.infra.value.Refusal.Kind.UNPROCESSABLE;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.ApprovalBy;
import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.NoApproval;
import dev.payonce.gateway.core.api.Paging;
import dev.payonce.gateway.core.api.Query;
import dev.payonce.gateway.core.api.Refuses;
import dev.payonce.gateway.core.api.Responds;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.infra.schema.Amount;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import org.jspecify.annotations.Nullable;

/** Money that is set aside in an account, and later taken or given back. */
@Tag("Holds")
public record HoldApi(Holds holds, AccountTable accounts) {
    /**
     * How much of a hold is taken.
     *
     * @param amount The part to take, in minor units. By default, the whole hold.
     */
    record CaptureRequest(@Amount @Nullable Long amount) {}

    /**
     * Which holds are listed.
     *
     * @param accountNo Only the holds in this account.
     */
    @Query
    record Filter(@Nullable String accountNo) {}

    /** Set money aside in an account, once. A hold may use credit, and counts towards the account's limits. */
    @Http("POST /v1/holds")
    @Allow(STORED_VALUE)
    @ApprovalBy("held")
    @Refuses({NOT_FOUND, CONFLICT, UNPROCESSABLE})
    Created<Hold.View> placeHold(MerchantId merchant, Holds.Request request) {
        return holds.place(merchant, request).map(Hold::view);
    }

    ApprovalNeed held(MerchantId merchant, Holds.Request request) {
        return accounts.get(new AccountId(merchant, request.accountNo()))
                .approvalFor(request.amount())
                .numbered(request.holdNo());
    }

    /** List holds, newest first. */
    @Http("GET /v1/holds")
    @Allow(READ)
    Page<Hold.View> listHolds(MerchantId merchant, Filter filter, Paging paging) {
        return holds.list(merchant, filter.accountNo(), paging.serialCursor(Long.MAX_VALUE), paging.limit())
                .map(Hold::view);
    }

    /** Read a hold. */
    @Http("GET /v1/holds/{hold_no}")
    @Allow({STORED_VALUE, READ})
    Hold.View getHold(MerchantId merchant, String holdNo) {
        return holds.get(merchant, holdNo).view();
    }

    /** Take all or part of a hold, and release the rest. */
    @Http("POST /v1/holds/{hold_no}/capture")
    @Allow(STORED_VALUE)
    @ApprovalBy("captured")
    @Refuses({CONFLICT, UNPROCESSABLE})
    @Responds(200)
    Created<Hold.View> captureHold(MerchantId merchant, String holdNo, CaptureRequest request) {
        return holds.capture(merchant, holdNo, request.amount()).map(Hold::view);
    }

    ApprovalNeed captured(MerchantId merchant, String holdNo, CaptureRequest request) {
        Hold hold = holds.get(merchant, holdNo);
        return accounts.get(hold.account())
                .approvalFor(requireNonNullElse(request.amount(), hold.amount().minor()))
                .numbered(holdNo);
    }

    /** Make a hold's money available again. */
    @Http("POST /v1/holds/{hold_no}/release")
    @Allow(STORED_VALUE)
    @NoApproval
    @Refuses(CONFLICT)
    @Responds(200)
    Created<Hold.View> releaseHold(MerchantId merchant, String holdNo) {
        return holds.release(merchant, holdNo).map(Hold::view);
    }
}
