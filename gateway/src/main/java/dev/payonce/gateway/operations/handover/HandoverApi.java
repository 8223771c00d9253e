package dev.payonce.gateway.operations.handover;

import static dev.payonce.gateway.core.api.Scope.ADMIN;
import static dev.payonce.gateway.infra.value.Refusal.Kind.CONFLICT;
import static dev.payonce.gateway.infra.value.Refusal.Kind.UNPROCESSABLE;

import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.Call;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.NoApproval;
import dev.payonce.gateway.core.api.Paging;
import dev.payonce.gateway.core.api.Refuses;
import dev.payonce.gateway.core.api.Role;
import dev.payonce.gateway.core.api.Roles;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.infra.schema.BusinessNumber;
import dev.payonce.gateway.infra.schema.DescribedAs;
import dev.payonce.gateway.infra.schema.TextLine;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.Page;
import org.jspecify.annotations.Nullable;

/** What one shift hands to the next. */
@Tag("Handover")
public record HandoverApi(Handovers handovers) {
    /**
     * A new handover.
     *
     * @param handoverNo Your own number for the handover. It is the idempotency key.
     * @param note What the next person should know.
     */
    record HandoverRequest(
            @BusinessNumber String handoverNo,
            @TextLine(2000) @Nullable String note) {}

    /**
     * The signature of whoever takes over.
     *
     * @param digest The `digest` that came with the handover that you read.
     * @param note What you want on record as you take over.
     */
    record HandoverSignature(
            @DescribedAs(String.class) @TextLine(64) String digest,
            @TextLine(2000) @Nullable String note) {}

    /** Read the shift so far, since the last signed handover. */
    @Http("GET /v1/admin/handover")
    @Allow(ADMIN)
    Shift getShift() {
        return handovers.current();
    }

    /** Fix the shift as it stands, for the next person to sign. */
    @Http("POST /v1/admin/handovers")
    @Allow(ADMIN)
    @Roles(Role.OPERATOR)
    @NoApproval
    @Refuses(UNPROCESSABLE)
    Created<Handover> prepareHandover(Call call, HandoverRequest request) {
        return handovers.prepare(request.handoverNo(), call.credential(), request.note());
    }

    /** List the handovers, newest first, without their content. */
    @Http("GET /v1/admin/handovers")
    @Allow(ADMIN)
    Page<Handover> listHandovers(Paging paging) {
        return handovers.list(paging.cursor(), paging.limit());
    }

    /** Read a handover, exactly as it was prepared. */
    @Http("GET /v1/admin/handovers/{handover_no}")
    @Allow(ADMIN)
    Handover getHandover(String handoverNo) {
        return handovers.get(handoverNo);
    }

    /** Take over, by signing a handover that someone else prepared. */
    @Http("POST /v1/admin/handovers/{handover_no}/sign")
    @Allow(ADMIN)
    @Roles(Role.OPERATOR)
    @NoApproval
    @Refuses({CONFLICT, UNPROCESSABLE})
    Created<Handover> signHandover(Call call, String handoverNo, HandoverSignature signature) {
        return handovers.sign(handoverNo, signature.digest(), call.credential(), signature.note());
    }
}
