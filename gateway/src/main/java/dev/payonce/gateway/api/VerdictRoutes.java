package dev.payonce.gateway.api;

import dev.payonce.gateway.acquiring.payment.ManualResolutions;
import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.core.instruction.InstructionNo;
import dev.payonce.gateway.core.instruction.ManualResolution;
import dev.payonce.gateway.core.instruction.State;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Refusal;
import io.helidon.webserver.http.HttpRouting;
import java.util.Set;

/** {@code /v1/admin/verdicts}. */
public record VerdictRoutes(ManualResolutions verdicts) {
    private static final Set<String> FIELDS = Set.of("number", "amount", "outcome", "provider_ref", "reason");

    private enum Ending {
        SUCCEEDED,
        FAILED
    }

    private record View(String number, long merchant, String reference, State outcome) {}

    public void register(HttpRouting.Builder routing, Guard guard) {
        routing.post("/v1/admin/verdicts", guard.allow(this::give, VerdictRoutes::ended, Scope.ADMIN));
    }

    private static ApprovalNeed ended(Call call) {
        Body body = call.body(FIELDS);
        InstructionNo no = number(body);
        return ApprovalNeed.forAmount(no.merchant(), Money.fen(body.amount("amount")))
                .numbered(no.value());
    }

    private static InstructionNo number(Body body) {
        return InstructionNo.parse(body.text("number", 32))
                .orElseThrow(() -> Refusal.invalid("number", "must be the number that the provider knows it by"));
    }

    private void give(Call call) {
        Body body = call.body(FIELDS);
        InstructionNo no = number(body);
        boolean moved = body.choice("outcome", Ending.class) == Ending.SUCCEEDED;
        if (!moved && body.has("provider_ref")) {
            throw Refusal.invalid("provider_ref", "goes only with the outcome succeeded");
        }
        var verdict = new ManualResolution(
                no,
                body.amount("amount"),
                moved ? body.text("provider_ref", 64) : null,
                call.credential(),
                body.text("reason", 500));
        call.answerCreate(verdicts.give(verdict)
                .map(reference -> new View(no.value(), no.merchant().value(), reference, verdict.ending())));
    }
}
