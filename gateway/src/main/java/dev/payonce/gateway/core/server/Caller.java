package dev.payonce.gateway.core.server;

import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.core.api.User;
import dev.payonce.gateway.infra.limit.Requester;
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

    /** The operator's keys and staff are each a tenant of their own, whichever merchant they ask about. */
    Requester requester() {
        boolean ofMerchant = merchant != null && (user == null || user.merchant() != null);
        return new Requester(ofMerchant ? requireNonNull(merchant) : credential, credential);
    }

    Caller as(String otherCredential) {
        return new Caller(merchant, scopes, otherCredential, signingSecret, user);
    }

    @Override
    public String toString() {
        return credential;
    }
}
