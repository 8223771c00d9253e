package dev.payonce.gateway.api;

import static dev.payonce.gateway.api.ApprovalRule.NO_APPROVAL;
import static dev.payonce.gateway.core.api.Scope.ADMIN;

import dev.payonce.gateway.acquiring.compliance.OfacFile;
import dev.payonce.gateway.acquiring.compliance.Payer;
import dev.payonce.gateway.acquiring.compliance.ReviewQueue;
import dev.payonce.gateway.acquiring.compliance.SanctionedName;
import dev.payonce.gateway.acquiring.compliance.SanctionsList;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import io.helidon.webserver.http.HttpRouting;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;

/** The sanctions list and the reviews, which are the operator's. A name travels only in a body, never in an address. */
public record ComplianceRoutes(SanctionsList list, ReviewQueue reviews, InstantSource clock) {
    private static final int MAX_NAME_CHARS = 140;
    private static final String NAME = "payer.name";
    private static final String COUNTRY = "payer.country";

    private enum Verdict {
        CLEARED,
        REFUSED
    }

    private record Screened(List<SanctionedName> matches) {}

    public void register(HttpRouting.Builder routing, Guard guard) {
        routing.get("/v1/admin/sanctions-list", guard.allow(this::showList, ADMIN))
                .put(
                        "/v1/admin/sanctions-list/{file}",
                        guard.allowUpload(ComplianceRoutes::fileName, this::upload, ADMIN))
                .post("/v1/admin/screenings", guard.allow(this::screen, NO_APPROVAL, ADMIN))
                .get("/v1/admin/reviews", guard.allow(this::listReviews, ADMIN))
                .get("/v1/admin/reviews/{id}", guard.allow(this::getReview, ADMIN))
                .post("/v1/admin/reviews/{id}/decision", guard.allow(this::decide, NO_APPROVAL, ADMIN));
    }

    /** Reads the {@code payer} of a payment. */
    static Payer payer(Body body) {
        Body payer = body.inner("payer", Set.of(NAME, COUNTRY));
        return new Payer(payer.textOrNull(NAME, MAX_NAME_CHARS), payer.textOrNull(COUNTRY, 16));
    }

    private void showList(Call call) {
        call.query();
        call.answer(new Page<>(list.parts(), null));
    }

    private static String fileName(Call call) {
        call.query("confirm").flag("confirm");
        return Names.of(which(call));
    }

    private static OfacFile which(Call call) {
        return Text.choice("file", call.path("file"), OfacFile.class);
    }

    private void upload(Call call, Path file) throws IOException {
        OfacFile which = which(call);
        call.answer(list.replace(
                call.author(), which, which.read(file), call.query("confirm").flag("confirm")));
    }

    private void screen(Call call) {
        String name = call.body(Set.of("name")).text("name", MAX_NAME_CHARS);
        if (list.parts().isEmpty()) {
            throw Refusal.conflict("no_list", "No sanctions list has been imported.");
        }
        call.answer(new Screened(list.matches(name)));
    }

    private void listReviews(Call call) {
        Query query = call.query("status", "cursor", "limit");
        call.answer(reviews.list(
                query.choice("status", ReviewQueue.Outcome.class), query.cursor(ReviewQueue.ID_PREFIX), query.limit()));
    }

    private void getReview(Call call) {
        call.query();
        call.answer(reviews.get(call.path("id")));
    }

    private void decide(Call call) {
        Body body = call.body(Set.of("outcome", "decided_by", "reason"));
        boolean clear = body.choice("outcome", Verdict.class) == Verdict.CLEARED;
        var decision = new ReviewQueue.Decision(
                body.text("decided_by", 64), call.credential(), body.text("reason", 500), clock.instant());
        call.answerCreate(reviews.decide(call.path("id"), clear, decision));
    }
}
