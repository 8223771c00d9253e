package dev.payonce.gateway.acquiring.compliance;

import static dev.payonce.gateway.core.api.Scope.ADMIN;
import static dev.payonce.gateway.infra.value.Refusal.Kind.CONFLICT;
import static dev.payonce.gateway.infra.value.Refusal.Kind.UNPROCESSABLE;

import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.api.Call;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.NoApproval;
import dev.payonce.gateway.core.api.Paging;
import dev.payonce.gateway.core.api.Query;
import dev.payonce.gateway.core.api.Refuses;
import dev.payonce.gateway.core.api.Role;
import dev.payonce.gateway.core.api.Roles;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.core.api.Upload;
import dev.payonce.gateway.infra.schema.TextLine;
import dev.payonce.gateway.infra.schema.Values;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.ProblemCode;
import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The sanctions list and the reviews, which are the operator's. A name travels only in a body, never in an address. */
@Tag("Compliance")
public record ComplianceApi(SanctionsList list, ReviewQueue reviews, InstantSource clock) {
    /** No sanctions list has been imported. */
    private static final ProblemCode NO_LIST = ProblemCode.conflict("no_list");

    /**
     * Whether a much shorter file is meant.
     *
     * @param confirm Takes a file that has lost more than a tenth of the names.
     */
    @Query
    record Confirmation(boolean confirm) {}

    /**
     * A name to be screened.
     *
     * @param name The full name of a person or a company.
     */
    record ScreeningRequest(@TextLine(Payer.MAX_NAME_CHARS) String name) {}

    /**
     * What screening a name found.
     *
     * @param matches The listed names that it may be, closest first. There are at most 20.
     */
    record ScreeningView(List<SanctionedName> matches) {}

    /**
     * Which reviews are listed.
     *
     * @param status Only the reviews with this status.
     */
    @Query
    record Filter(ReviewQueue.@Nullable Outcome status) {}

    /**
     * A decision on a held payment.
     *
     * @param outcome `cleared` lets the payment be paid, and `refused` closes it.
     * @param decidedBy The name of the person who decides.
     * @param reason Why you decide so. The merchant does not see it.
     */
    record ReviewDecisionRequest(
            @Values({"cleared", "refused"}) ReviewQueue.Outcome outcome,
            @TextLine(64) String decidedBy,
            @TextLine(500) String reason) {}

    /** See which files of the sanctions list are in force. If there are none, no name is screened. */
    @Http("GET /v1/admin/sanctions-list")
    @Allow(ADMIN)
    Page<SanctionsList.Part> getSanctionsList() {
        return Page.whole(list.parts());
    }

    /**
     * Replace the names of SDN.CSV, or the aliases of ALT.CSV. The file is in OFAC's layout, of at most 32 MB, 200,000
     * names and 1,000,000 words in them.
     */
    @Http("PUT /v1/admin/sanctions-list/{file}")
    @Allow(ADMIN)
    @NoApproval
    @Refuses({CONFLICT, UNPROCESSABLE})
    SanctionsList.Part importSanctionsFile(OfacFile file, Confirmation confirmation, Upload upload, Author author)
            throws IOException {
        return list.replace(author, file, file.read(upload.path()), confirmation.confirm());
    }

    /** Screen a name, and record nothing. */
    @Http("POST /v1/admin/screenings")
    @Allow(ADMIN)
    @Roles(Role.OPERATOR)
    @NoApproval
    @Refuses(CONFLICT)
    ScreeningView screenName(ScreeningRequest request) {
        if (list.parts().isEmpty()) {
            throw NO_LIST.refuse("No sanctions list has been imported.");
        }
        return new ScreeningView(list.matches(request.name()));
    }

    /** List the payments that were held for a possible match, newest first. */
    @Http("GET /v1/admin/reviews")
    @Allow(ADMIN)
    Page<ReviewQueue.View> listReviews(Filter filter, Paging paging) {
        return reviews.list(filter.status(), paging.cursor(ReviewQueue.ID_PREFIX), paging.limit());
    }

    /** Read a review. */
    @Http("GET /v1/admin/reviews/{id}")
    @Allow(ADMIN)
    ReviewQueue.View getReview(String id) {
        return reviews.get(id);
    }

    /** Clear or refuse a held payment, once. */
    @Http("POST /v1/admin/reviews/{id}/decision")
    @Allow(ADMIN)
    @Roles(Role.OPERATOR)
    @NoApproval
    @Refuses(CONFLICT)
    Created<ReviewQueue.View> decideReview(Call call, String id, ReviewDecisionRequest request) {
        var decision =
                new ReviewQueue.Decision(request.decidedBy(), call.credential(), request.reason(), clock.instant());
        return reviews.decide(id, request.outcome() == ReviewQueue.Outcome.CLEARED, decision);
    }
}
