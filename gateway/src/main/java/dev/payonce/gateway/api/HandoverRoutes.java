package dev.payonce.gateway.api;

import static dev.payonce.gateway.api.ApprovalRule.NO_APPROVAL;

import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.operations.handover.Handovers;
import io.helidon.webserver.http.HttpRouting;
import java.util.Set;

/** The shift so far, and the handovers that fix it for the next person to sign. */
public record HandoverRoutes(Handovers handovers) {
    private static final String HANDOVERS = "/v1/admin/handovers";
    private static final int MAX_NOTE_CHARS = 2000;

    public void register(HttpRouting.Builder routing, Guard guard) {
        routing.get("/v1/admin/handover", guard.allow(this::current, Scope.ADMIN))
                .post(HANDOVERS, guard.allow(this::prepare, NO_APPROVAL, Scope.ADMIN))
                .get(HANDOVERS, guard.allow(this::list, Scope.ADMIN))
                .get(HANDOVERS + "/{handover_no}", guard.allow(this::get, Scope.ADMIN))
                .post(HANDOVERS + "/{handover_no}/sign", guard.allow(this::sign, NO_APPROVAL, Scope.ADMIN));
    }

    private void current(Call call) {
        call.query();
        call.answer(handovers.current());
    }

    private void prepare(Call call) {
        Body body = call.body(Set.of("handover_no", "note"));
        call.answerCreate(handovers.prepare(
                body.number("handover_no"), call.credential(), body.textOrNull("note", MAX_NOTE_CHARS)));
    }

    private void list(Call call) {
        Query query = call.query("cursor", "limit");
        call.answer(handovers.list(query.text("cursor"), query.limit()));
    }

    private void get(Call call) {
        call.query();
        call.answer(handovers.get(call.path("handover_no")));
    }

    private void sign(Call call) {
        Body body = call.body(Set.of("digest", "note"));
        call.answerCreate(handovers.sign(
                call.path("handover_no"),
                body.text("digest", 64),
                call.credential(),
                body.textOrNull("note", MAX_NOTE_CHARS)));
    }
}
