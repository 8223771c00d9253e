package dev.payonce.gateway.core.api;

import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Who may call an operation: whoever has one of the scopes. Of the users, those in {@code adminRoles} have the admin scope. */
public record Access(List<Scope> scopes, Set<Role> adminRoles) {
    public Access forAdminsOnly() {
        return new Access(scopes, Set.of(Role.ADMIN));
    }

    /** The user's scopes for this operation. */
    public Set<Scope> scopesOf(User user) {
        Set<Scope> held = user.scopes();
        if (user.setUpBy() == null && user.merchant() == null && adminRoles.contains(user.role())) {
            held.add(Scope.ADMIN);
        }
        return held;
    }

    public boolean admits(Set<Scope> held) {
        return !Collections.disjoint(held, scopes);
    }
}
