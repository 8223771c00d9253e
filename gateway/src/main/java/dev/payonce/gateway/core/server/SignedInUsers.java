package dev.payonce.gateway.core.server;

import dev.payonce.gateway.core.api.Access;
import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.core.api.User;
import io.helidon.webserver.http.ServerRequest;
import java.util.Optional;
import java.util.function.Consumer;

/** What the server needs of the console's users, who are an area above it. */
public interface SignedInUsers {
    /** Empty if the request does not claim to be a user's. A claim that is not proven is refused. */
    Optional<User> user(ServerRequest request);

    /**
     * Passes a user's write through dual approval, and returns only if it was carried out.
     *
     * @param terms the body, or what stands for a file: an approver must send the same
     * @param carryOut is given the credential that names both people
     */
    void submit(
            ServerRequest request,
            User user,
            Access access,
            ApprovalNeed need,
            String terms,
            Consumer<String> carryOut);
}
