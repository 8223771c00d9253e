package dev.payonce.gateway.api;

import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.core.api.User;
import dev.payonce.gateway.core.merchant.ApiKey;
import dev.payonce.gateway.infra.value.MerchantId;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Who is behind a request: a key or a user.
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
    static Caller of(ApiKey key) {
        return new Caller(key.merchant(), key.scopes(), "key " + key.id(), key.signingSecret(), null);
    }

    Caller as(String otherCredential) {
        return new Caller(merchant, scopes, otherCredential, signingSecret, user);
    }

    @Override
    public String toString() {
        return credential;
    }
}
