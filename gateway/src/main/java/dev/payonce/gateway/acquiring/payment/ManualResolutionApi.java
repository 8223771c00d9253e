package dev.payonce.gateway.acquiring.payment;

import static dev.payonce.gateway.core.api.Scope.ADMIN;
import static dev.payonce.gateway.infra.value.Refusal.Kind.CONFLICT;
import static dev.payonce.gateway.infra.value.Refusal.Kind.NOT_FOUND;
import static dev.payonce.gateway.infra.value.Refusal.Kind.UNPROCESSABLE;

import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.ApprovalBy;
import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.core.api.Call;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.Refuses;
import dev.payonce.gateway.core.api.Role;
import dev.payonce.gateway.core.api.Roles;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.core.instruction.InstructionNo;
import dev.payonce.gateway.core.instruction.ManualResolution;
import dev.payonce.gateway.core.instruction.State;
import dev.payonce.gateway.infra.schema.Amount;
import dev.payonce.gateway.infra.schema.SchemaName;
import dev.payonce.gateway.infra.schema.TextLine;
import dev.payonce.gateway.infra.schema.Values;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Refusal;
import org.jspecify.annotations.Nullable;

/** Ending by hand what a provider will never end by a message. */
@Tag("Manual resolution")
public record ManualResolutionApi(ManualResolutions resolutions) {
    /**
     * How a refund, return or payout ended, as a person saw it in the provider's portal.
     *
     * @param number The number that the provider knows it by.
     * @param amount The amount that the portal shows, in minor units. It must agree with the gateway's.
     * @param outcome Whether the money moved.
     * @param providerRef The provider's own id for it. Required for `succeeded`, and refused for `failed`.
     * @param reason Why it is ended by hand. This is kept with the evidence.
     */
    @SchemaName("VerdictRequest")
    record Request(
            String number,
            @Amount long amount,
            @Values({"succeeded", "failed"}) State outcome,
            @TextLine(64) @Nullable String providerRef,
            @TextLine(500) String reason) {
        InstructionNo no() {
            return InstructionNo.parse(number)
                    .orElseThrow(() -> Refusal.invalid("number", "must be the number that the provider knows it by"));
        }
    }

    /**
     * A refund, return or payout that was ended by hand.
     *
     * @param number The number that was sent.
     * @param merchant The id of the merchant that it belongs to.
     * @param reference The business number of its payment or payout.
     * @param outcome How it ended.
     */
    @SchemaName("Verdict")
    record Resolved(
            String number,
            long merchant,
            String reference,
            @Values({"succeeded", "failed"}) State outcome) {}

    /** End a stuck refund, return or payout by hand, as the provider's portal shows it. 200 means that it had already ended that way. */
    @Http("POST /v1/admin/verdicts")
    @Allow(ADMIN)
    @Roles({Role.OPERATOR, Role.FINANCE})
    @ApprovalBy("resolved")
    @Refuses({NOT_FOUND, CONFLICT, UNPROCESSABLE})
    Created<Resolved> giveVerdict(Call call, Request request) {
        InstructionNo no = request.no();
        boolean moved = request.outcome() == State.SUCCEEDED;
        if (moved != (request.providerRef() != null)) {
            throw Refusal.invalid("provider_ref", moved ? "is required" : "goes only with the outcome succeeded");
        }
        return resolutions
                .resolve(new ManualResolution(
                        no, request.amount(), request.providerRef(), call.credential(), request.reason()))
                .map(reference -> new Resolved(no.value(), no.merchant().value(), reference, request.outcome()));
    }

    ApprovalNeed resolved(Request request) {
        InstructionNo no = request.no();
        return ApprovalNeed.forAmount(no.merchant(), Money.fen(request.amount()))
                .numbered(no.value());
    }
}
