package dev.payonce.gateway.core.merchant;

import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.infra.value.MerchantId;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A key as it is stored, which cannot be called with: only a hash of its secret is kept.
 *
 * @param merchant null for an operator's key
 * @param signingSecret present if every request must be signed with it
 * @param issuedUntil the expiry that it was issued with. Its rotation brings {@code expiresAt} forward, and not this
 * @param replaces the id of the key that it was rotated from; empty if none, and null if that is not known
 */
public record ApiKey(
        String id,
        @Nullable String keyNo,
        @Nullable MerchantId merchant,
        String label,
        Set<Scope> scopes,
        String hash,
        @Nullable String signingSecret,
        @Nullable Instant expiresAt,
        @Nullable Instant issuedUntil,
        @Nullable String replaces,
        boolean revoked) {

    public boolean usableAt(Instant now) {
        return !revoked && (expiresAt == null || now.isBefore(expiresAt));
    }

    @Override
    public String toString() {
        return id;
    }
}
