package dev.payonce.gateway.api;

import static dev.payonce.gateway.api.ApprovalRule.NO_APPROVAL;
import static dev.payonce.gateway.core.api.Scope.ADMIN;
import static dev.payonce.gateway.core.api.Scope.MANAGE;
import static dev.payonce.gateway.core.api.Scope.PAYOUT;
import static dev.payonce.gateway.core.api.Scope.READ;
import static dev.payonce.gateway.core.api.Scope.RECONCILE;
import static dev.payonce.gateway.core.api.Scope.REFUND;
import static dev.payonce.gateway.core.api.Scope.STORED_VALUE;
import static dev.payonce.gateway.infra.value.MerchantId.INSTALLATION;

import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.operations.staff.Approval;
import dev.payonce.gateway.operations.staff.Approvals;
import dev.payonce.gateway.operations.staff.StaffRequest;
import dev.payonce.gateway.operations.staff.User;
import io.helidon.webserver.http.HttpRouting;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code /v1/approvals}. There is no route that approves: see {@link DualApproval}. */
public record ApprovalRoutes(Approvals approvals) {
    private enum Show {
        OPEN,
        ALL
    }

    /** {@code body} may name a recipient in full, so it is shown only to a user who could approve it, and only until then. */
    private record View(
            String id,
            long merchant,
            Approval.Status status,
            String method,
            String path,
            @Nullable String body,
            @Nullable String number,
            @Nullable String subject,
            long amount,
            String currency,
            String requestedBy,
            Instant requestedAt,
            Instant expiresAt,
            @Nullable String decidedBy,
            @Nullable Instant decidedAt,
            @Nullable String note) {}

    public void register(HttpRouting.Builder routing, Guard guard) {
        routing.get("/v1/approvals", guard.allow(call -> list(call, call.merchant()), READ))
                .get("/v1/admin/approvals", guard.allow(call -> list(call, null), ADMIN))
                .get("/v1/approvals/{id}", guard.allow(call -> get(call, call.merchant()), READ))
                .get("/v1/admin/approvals/{id}", guard.allow(call -> get(call, null), ADMIN))
                .post(
                        "/v1/approvals/{id}/rejection",
                        guard.allow(
                                call -> reject(call, call.merchant()),
                                NO_APPROVAL,
                                REFUND,
                                PAYOUT,
                                MANAGE,
                                STORED_VALUE,
                                RECONCILE))
                .post(
                        "/v1/admin/approvals/{id}/rejection",
                        guard.allow(call -> reject(call, INSTALLATION), NO_APPROVAL, ADMIN));
    }

    private void list(Call call, @Nullable MerchantId merchant) {
        Query query = call.query("show", "subject", "cursor", "limit");
        var filter =
                new Approvals.Filter(merchant, query.text("subject"), query.choice("show", Show.class) == Show.OPEN);
        call.answer(approvals
                .list(filter, query.cursor(Approvals.ID_PREFIX), query.limit())
                .map(approval -> view(call, approval)));
    }

    private void get(Call call, @Nullable MerchantId merchant) {
        call.query();
        call.answer(view(call, approvals.get(merchant, call.path("id"))));
    }

    private void reject(Call call, MerchantId merchant) {
        String reason = call.body(Set.of("reason")).text("reason", 200);
        Approval waiting = approvals.get(merchant, call.path("id"));
        if (!mayDecide(call, waiting)) {
            throw new Refusal(Refusal.Kind.FORBIDDEN, "forbidden", "Only a user who could approve this can reject it.");
        }
        call.answer(view(call, approvals.reject(waiting, call.credential(), reason)));
    }

    private static boolean mayDecide(Call call, Approval approval) {
        User user = call.user();
        return user != null && approval.movement().isOpenTo(user);
    }

    private static View view(Call call, Approval approval) {
        StaffRequest movement = approval.movement();
        return new View(
                approval.id(),
                movement.merchant().value(),
                approval.status(),
                movement.method(),
                movement.path(),
                approval.isOpen() && mayDecide(call, approval) ? movement.body() : null,
                movement.need().number(),
                movement.need().subject(),
                movement.need().amount().minor(),
                movement.need().amount().currency().getCurrencyCode(),
                approval.requestedBy(),
                approval.requestedAt(),
                approval.expiresAt(),
                approval.decidedBy(),
                approval.decidedAt(),
                approval.note());
    }
}
