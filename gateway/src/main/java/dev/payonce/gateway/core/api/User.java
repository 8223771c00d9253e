package dev.payonce.gateway.core.api;

import dev.payonce.gateway.infra.value.MerchantId;
import java.time.Instant;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A named person.
 *
 * @param merchant the one merchant that the user is held to, or null for the installation's own staff
 * @param authenticator whether signing in takes a one-time code as well as the password
 * @param setUpBy while this is set the password is a temporary one, which is good until then and only for choosing another
 */
public record User(
        String name,
        Role role,
        @Nullable MerchantId merchant,
        boolean enabled,
        boolean authenticator,
        @Nullable Instant setUpBy,
        @Nullable Instant signedInAt) {

    /** Over the merchant that the user is looking at. */
    public Set<Scope> scopes() {
        return setUpBy == null ? role.scopes() : EnumSet.noneOf(Scope.class);
    }

    /** Names the user in a record of who did what. */
    public String credential() {
        return "user " + name;
    }
}
