package dev.payonce.gateway.api;

import static dev.payonce.gateway.api.ApprovalRule.NO_APPROVAL;
import static dev.payonce.gateway.core.api.Scope.RECONCILE;

import dev.payonce.gateway.clearing.reconciliation.PeerBills;
import io.helidon.webserver.http.HttpRouting;
import java.util.Set;

/** {@code /v1/peers/{peer_no}/statements}. */
public record PeerRoutes(PeerBills bills) {
    public void register(HttpRouting.Builder routing, Guard guard) {
        routing.post("/v1/peers/{peer_no}/statements", guard.allow(this::reconcile, NO_APPROVAL, RECONCILE));
    }

    private void reconcile(Call call) {
        call.answerCreate(bills.take(
                call.merchant(), call.path("peer_no"), call.body(Set.of("date")).date("date")));
    }
}
