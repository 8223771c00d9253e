package dev.payonce.gateway.core.merchant;

import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.infra.value.MerchantId;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A key without its secrets. */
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
