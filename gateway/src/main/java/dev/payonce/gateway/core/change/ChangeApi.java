package dev.payonce.gateway.core.change;

import static dev.payonce.gateway.core.api.Scope.ADMIN;
import static dev.payonce.gateway.infra.value.Refusal.Kind.CONFLICT;
import static dev.payonce.gateway.infra.value.Refusal.Kind.UNPROCESSABLE;

import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.ApprovalBy;
import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.api.Call;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.Paging;
import dev.payonce.gateway.core.api.Query;
import dev.payonce.gateway.core.api.Refuses;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.infra.schema.TextLine;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import org.jspecify.annotations.Nullable;

/** The record of every change to a rule: a switch, a channel, a key, a price and so on. */
@Tag("Rule changes")
public record ChangeApi(Changes changes) {
    /**
     * Which changes are listed.
     *
     * @param merchant Only this merchant's. 0 is the installation's own.
     * @param rule Only the changes to this rule, such as `channel/wechat/main`.
     * @param actor Only the changes that this user, key or part of the gateway made.
     * @param alert Only the changes that answer this alert.
     */
    @Query
    record Filter(
            @Nullable MerchantId merchant,
            @Nullable String rule,
            @Nullable String actor,
            @Nullable String alert) {}

    /**
     * Why a change is taken back. A reason is required, here or in the header PayOnce-Reason.
     *
     * @param reason Why, for the record of changes.
     * @param alert The alert that this answers, the gateway's or another system's. Also the header PayOnce-Alert.
     */
    record RevertRequest(
            @TextLine(Author.MAX_REASON_CHARS) @Nullable String reason,
            @TextLine(Author.MAX_ALERT_CHARS) @Nullable String alert) {}

    /** List the record of changes, newest first. */
    @Http("GET /v1/admin/changes")
    @Allow(ADMIN)
    Page<ChangeEntry> listChanges(Filter filter, Paging paging) {
        var wanted = new ChangeLog.Filter(
                filter.merchant(),
                filter.rule(),
                filter.actor(),
                filter.alert(),
                0,
                paging.serialCursor(Long.MAX_VALUE));
        return changes.list(wanted, paging.limit());
    }

    /** Read one change. */
    @Http("GET /v1/admin/changes/{id}")
    @Allow(ADMIN)
    ChangeEntry getChange(long id) {
        return changes.get(id);
    }

    /**
     * Take back a rule's latest change, by making another.
     *
     * @param id The change to take back.
     */
    @Http("POST /v1/admin/changes/{id}/revert")
    @Allow(ADMIN)
    @ApprovalBy("reverted")
    @Refuses({CONFLICT, UNPROCESSABLE})
    Created<ChangeEntry> revertChange(Call call, long id, RevertRequest request) {
        return changes.revert(call.author().withReason(), id);
    }

    ApprovalNeed reverted(long id) {
        return ApprovalNeed.forChange(changes.revertNeedsApproval(id));
    }
}
