package dev.payonce.gateway.operations.staff;

import dev.payonce.gateway.core.api.Access;
import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.core.api.User;
import dev.payonce.gateway.core.server.Authors;
import dev.payonce.gateway.core.server.SignedInUsers;
import io.helidon.http.HeaderName;
import io.helidon.http.HeaderNames;
import io.helidon.webserver.http.ServerRequest;
import java.util.Optional;
import java.util.function.Consumer;

/** Knows a user by their browser, and passes their writes through {@link Approvals}: as new requests, or as approvals. */
public record DualApproval(Browsers browsers, Approvals approvals) implements SignedInUsers {
    private static final HeaderName APPROVAL = HeaderNames.create("PayOnce-Approval");

    @Override
    public Optional<User> user(ServerRequest request) {
        return request.headers().contains(Browsers.CSRF)
                ? Optional.of(browsers.proven(request).user())
                : Optional.empty();
    }

    @Override
    public void submit(
            ServerRequest http, User user, Access access, ApprovalNeed need, String terms, Consumer<String> carryOut) {
        var request = new StaffRequest(
                need, http.prologue().method().text(), http.path().absolute().path(), terms, access);
        String approving = http.headers().first(APPROVAL).orElse(null);
        boolean needsAnother = approving == null && approvals.needsAnother(user, request);
        if (approving == null && !needsAnother && need.amount().minor() <= 0) {
            carryOut.accept(user.credential());
            return;
        }
        Authors.requireConditionsInBody(http);
        if (approving == null) {
            approvals.request(user, request, needsAnother, approval -> carryOut.accept(approval.credential()));
        } else {
            approvals.approve(user, approving, request, approval -> carryOut.accept(approval.credential()));
        }
    }
}
