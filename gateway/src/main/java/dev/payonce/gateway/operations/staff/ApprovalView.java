package dev.payonce.gateway.operations.staff;

import dev.payonce.gateway.core.api.User;
import dev.payonce.gateway.infra.schema.Secret;
import java.time.Instant;
import java.util.Currency;
import org.jspecify.annotations.Nullable;

/**
 * A user's request to move money or to make a sensitive change, and who stood behind it.
 *
 * @param id The request's id.
 * @param merchant Whose money it is. 0 for an admin's sensitive change, which is the installation's.
 * @param status `approved`: sent on, with its answer not seen. `done`: the API took it. `refused`: the API turned it away.
 * @param method The request's HTTP method.
 * @param path The request's path.
 * @param body The request's body. It may name a recipient, so it is shown only while the request is open, and only to a
 *     user who could approve it.
 * @param number The request's business number.
 * @param subject The record that it acts on, such as `payments/A-1`.
 * @param amount The approval amount, in minor units. 0 for a sensitive change that moves no money.
 * @param currency The currency of the approval amount.
 * @param requestedBy The user who asked.
 * @param requestedAt When they asked.
 * @param expiresAt When it expires, unless it is decided first.
 * @param decidedBy Who approved or rejected it. Null while it waits, and if it needed no approval.
 * @param decidedAt When it was approved or rejected.
 * @param note Why it was rejected or refused.
 */
record ApprovalView(
        String id,
        long merchant,
        Approval.Status status,
        String method,
        String path,
        @Secret @Nullable String body,
        @Nullable String number,
        @Nullable String subject,
        long amount,
        Currency currency,
        String requestedBy,
        Instant requestedAt,
        Instant expiresAt,
        @Nullable String decidedBy,
        @Nullable Instant decidedAt,
        @Nullable String note) {
    static ApprovalView of(Approval approval, @Nullable User viewer) {
        StaffRequest request = approval.request();
        return new ApprovalView(
                approval.id(),
                request.merchant().value(),
                approval.status(),
                request.method(),
                request.path(),
                approval.isOpen() && request.isOpenTo(viewer) ? request.body() : null,
                request.need().number(),
                request.need().subject(),
                request.need().amount().minor(),
                request.need().amount().currency(),
                approval.requestedBy(),
                approval.requestedAt(),
                approval.expiresAt(),
                approval.decidedBy(),
                approval.decidedAt(),
                approval.note());
    }
}
