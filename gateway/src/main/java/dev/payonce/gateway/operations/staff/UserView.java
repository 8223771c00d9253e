package dev.payonce.gateway.operations.staff;

import dev.payonce.gateway.core.api.Role;
import dev.payonce.gateway.core.api.User;
import dev.payonce.gateway.infra.schema.OmitIfNull;
import dev.payonce.gateway.infra.schema.Secret;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A person who can sign in to the console.
 *
 * @param name The name that the user signs in with.
 * @param role What the user may do.
 * @param merchant The one merchant that the user is held to. Null for the installation's own staff.
 * @param enabled Whether the user can sign in.
 * @param authenticator Whether signing in takes a one-time code.
 * @param setUpBy When the temporary password expires, if the user has one.
 * @param signedInAt When the user last signed in.
 * @param version The id of the user's latest change. Send it back as `if_version`.
 * @param temporaryPassword Shown once, to the call that made it.
 */
record UserView(
        String name,
        Role role,
        @Nullable Long merchant,
        boolean enabled,
        boolean authenticator,
        @Nullable Instant setUpBy,
        @Nullable Instant signedInAt,
        long version,
        @Secret @OmitIfNull @Nullable String temporaryPassword) {
    static UserView of(User user, long version, @Nullable String temporaryPassword) {
        return new UserView(
                user.name(),
                user.role(),
                user.merchant() == null ? null : user.merchant().value(),
                user.enabled(),
                user.authenticator(),
                user.setUpBy(),
                user.signedInAt(),
                version,
                temporaryPassword);
    }
}
