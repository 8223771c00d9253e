package dev.payonce.gateway.api;

import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.operations.staff.Approval;
import dev.payonce.gateway.operations.staff.Approvals;
import dev.payonce.gateway.operations.staff.StaffRequest;
import dev.payonce.gateway.operations.staff.User;
import io.helidon.http.HeaderName;
import io.helidon.http.HeaderNames;
import io.helidon.webserver.http.ServerRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Passes a user's request through {@link Approvals}, as a new request or as the approval of a waiting one. */
public record DualApproval(Approvals approvals) {

    private static final HeaderName APPROVAL = HeaderNames.create("PayOnce-Approval");

    record File(Path path, String sha256) {}

    void pass(
            ServerRequest request, Call call, User user, ApprovalNeed need, List<Scope> scopes, Consumer<Call> route) {
        submit(request, call, user, movement(request, need, call.bodyText(), scopes), route);
    }

    /** A file is not kept. Its query and digest stand for it, so the second person approves by sending the same file. */
    void pass(ServerRequest request, Call call, User user, Scope scope, Guard.Upload route, File file)
            throws IOException {
        var terms = new TreeMap<>(Map.of("sha256", file.sha256()));
        request.query().names().forEach(name -> terms.put(name, request.query().get(name)));
        StaffRequest movement = movement(request, route.approval(call, file.path()), Json.write(terms), List.of(scope));
        submit(request, call, user, movement, approved -> {
            try {
                route.take(approved, file.path());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private static StaffRequest movement(ServerRequest request, ApprovalNeed need, String body, List<Scope> scopes) {
        return new StaffRequest(
                need,
                request.prologue().method().text(),
                request.path().absolute().path(),
                body,
                scopes);
    }

    private void submit(ServerRequest request, Call call, User user, StaffRequest movement, Consumer<Call> route) {
        String approving = request.headers().first(APPROVAL).orElse(null);
        if (approving == null && !approvals.applyTo(user, movement)) {
            route.accept(call);
            return;
        }
        // An approver sees the body alone, and sends it again without the first person's headers.
        Authors.requireConditionsInBody(request);
        Consumer<Approval> carryOut = approval -> route.accept(call.as(approval.credential()));
        if (approving == null) {
            approvals.request(user, movement, carryOut);
        } else {
            approvals.approve(user, approving, movement, carryOut);
        }
    }
}
