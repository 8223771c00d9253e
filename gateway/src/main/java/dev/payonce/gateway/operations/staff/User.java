package dev.payonce.gateway.operations.staff;

import dev.payonce.gateway.core.api.Role;
import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.value.MerchantId;
import java.sql.SQLException;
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

    /** The scopes for one call. {@code path} is decoded and normalised, as the router matched it. */
    public Set<Scope> scopesFor(boolean reading, String path) {
        Set<Scope> scopes = scopes();
        if (setUpBy == null && merchant == null && role.administers(reading, path)) {
            scopes.add(Scope.ADMIN);
        }
        return scopes;
    }

    /** Names the user in a record of who did what. */
    public String credential() {
        return "user " + name;
    }

    static User read(Row row) throws SQLException {
        return new User(
                row.text("name"),
                row.constant("role", Role.class),
                row.numberOrNull("merchant_id") == null ? null : row.merchant(),
                row.flag("enabled"),
                row.textOrNull("authenticator") != null,
                row.timeOrNull("set_up_by"),
                row.timeOrNull("signed_in_at"));
    }
}
