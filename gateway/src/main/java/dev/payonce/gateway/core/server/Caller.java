package dev.payonce.gateway.core.server;

import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.core.api.User;
import dev.payonce.gateway.infra.value.MerchantId;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A key or a user, once it is known.
 *
 * @param merchant whose records the call is about, if anyone's
 * @param credential names the caller in a record of who did what
 */
record Caller(
        @Nullable MerchantId merchant,
        Set<Scope> scopes,
        String credential,
        @Nullable String signingSecret,
        @Nullable User user) {
    static final Caller ANYONE = new Caller(null, Set.of(), "anyone", null, null);

    Caller as(String otherCredential) {
        return new Caller(merchant, scopes, otherCredential, signingSecret, user);
    }

    @Override
    public String toString() {
        return credential;
    }
}
