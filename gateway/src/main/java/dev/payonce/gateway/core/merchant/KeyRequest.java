package dev.payonce.gateway.core.merchant;

import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.Instant;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a new key is for.
 *
 * @param keyNo the caller's own number for it, if a repeat must not make a second key
 * @param merchant null for an operator's key
 * @param signed whether its requests must be signed
 */
public record KeyRequest(
        @Nullable String keyNo,
        @Nullable MerchantId merchant,
        String label,
        Set<Scope> scopes,
        boolean signed,
        @Nullable Instant expiresAt) {
    public KeyRequest {
        if (scopes.isEmpty()
                || scopes.stream().anyMatch(scope -> Scope.INSTALLATION.contains(scope) != (merchant == null))) {
            throw Refusal.invalid(
                    "scope", "must be admin or metrics for an operator's key, and anything else for a merchant's");
        }
    }

    String scopeNames() {
        return namesWith();
    }

    private String namesWith(Scope... more) {
        return Stream.concat(scopes.stream(), Stream.of(more))
                .distinct()
                .sorted()
                .map(Names::of)
                .collect(Collectors.joining(" "));
    }

    static KeyRequest like(ApiKey key, @Nullable String keyNo) {
        return new KeyRequest(
                keyNo, key.merchant(), key.label(), key.scopes(), key.signingSecret() != null, key.issuedUntil());
    }

    /** {@code replaces} is as in {@link ApiKey}. */
    void requireSameAs(ApiKey first, String replaces) {
        if (first.replaces() != null && !first.replaces().equals(replaces)) {
            throw ProblemCode.TERMS_DIFFER.refuse(
                    "key_no", "This number was first used by another call, which issued " + first + ".");
        }
        KeyRequest stored = like(first, keyNo);
        Refusal.unlessSame("label", stored.label, label);
        // A key that 0.1.0 issued with manage has since been given stored_value, which its request could not name.
        Refusal.unlessSame(
                "scopes",
                stored.scopeNames(),
                scopes.contains(Scope.MANAGE) && first.scopes().contains(Scope.STORED_VALUE)
                        ? namesWith(Scope.STORED_VALUE)
                        : scopeNames());
        Refusal.unlessSame("signed", stored.signed, signed);
        // A rotation states no expiry.
        if (replaces.isEmpty()) {
            Refusal.unlessSame(
                    "expires_at", Objects.toString(stored.expiresAt, "none"), Objects.toString(expiresAt, "none"));
        }
    }
}
