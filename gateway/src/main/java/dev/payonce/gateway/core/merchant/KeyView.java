package dev.payonce.gateway.core.merchant;

import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.infra.value.MerchantId;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An API key, without its secrets.
 *
 * @param id The key's id, which is the part before its secret.
 * @param keyNo Your own number for the key. Null if it was issued without one.
 * @param merchant The merchant that the key acts for. Null for an operator's key.
 * @param label What the key is for, in your own words.
 * @param scopes What the key may do.
 * @param signed Whether its requests must carry PayOnce-Signature.
 * @param status Only an `active` key works.
 * @param expiresAt When the key stops working. Null if it does not expire.
 */
public record KeyView(
        String id,
        @Nullable String keyNo,
        @Nullable Long merchant,
        String label,
        List<Scope> scopes,
        boolean signed,
        Status status,
        @Nullable Instant expiresAt) {
    public enum Status {
        ACTIVE,
        EXPIRED,
        REVOKED
    }

    public static KeyView of(ApiKey key, Instant now) {
        Status unlessRevoked = key.usableAt(now) ? Status.ACTIVE : Status.EXPIRED;
        MerchantId merchant = key.merchant();
        return new KeyView(
                key.id(),
                key.keyNo(),
                merchant == null ? null : merchant.value(),
                key.label(),
                key.scopes().stream().sorted().toList(),
                key.signingSecret() != null,
                key.revoked() ? Status.REVOKED : unlessRevoked,
                key.expiresAt());
    }
}
