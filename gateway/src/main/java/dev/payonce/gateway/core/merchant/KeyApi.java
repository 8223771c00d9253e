package dev.payonce.gateway.core.merchant;

import static dev.payonce.gateway.core.api.Scope.ADMIN;
import static dev.payonce.gateway.infra.value.Refusal.Kind.CONFLICT;
import static dev.payonce.gateway.infra.value.Refusal.Kind.NOT_FOUND;
import static dev.payonce.gateway.infra.value.Refusal.Kind.UNPROCESSABLE;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.ApprovalBy;
import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.NoApproval;
import dev.payonce.gateway.core.api.Paging;
import dev.payonce.gateway.core.api.Query;
import dev.payonce.gateway.core.api.Refuses;
import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.infra.schema.BusinessNumber;
import dev.payonce.gateway.infra.schema.Default;
import dev.payonce.gateway.infra.schema.DescribedAs;
import dev.payonce.gateway.infra.schema.Keywords;
import dev.payonce.gateway.infra.schema.OmitIfNull;
import dev.payonce.gateway.infra.schema.SchemaName;
import dev.payonce.gateway.infra.schema.Secret;
import dev.payonce.gateway.infra.schema.TextLine;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import jakarta.validation.constraints.Min;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Set;
import org.hibernate.validator.constraints.Range;
import org.jspecify.annotations.Nullable;

/** The API keys of merchants and of operators. */
@Tag("Keys")
public record KeyApi(ApiKeys keys, Merchants merchants) {
    /**
     * A new key.
     *
     * @param keyNo Your own number for the key. It is the idempotency key.
     * @param merchant The merchant that the key acts for. Required, unless the scopes are `admin` or `metrics`.
     * @param label What the key is for, in your own words.
     * @param scopes What the key may do. By default `pay`, `refund`, `read` and `manage`.
     * @param signed Whether its requests must carry PayOnce-Signature.
     * @param expiresAt When the key stops working. By default, never.
     */
    @SchemaName("KeyRequest")
    record NewKey(
            @BusinessNumber String keyNo,
            @DescribedAs(Long.class) @Min(1) @Nullable Long merchant,
            @TextLine(64) @Nullable String label,

            @Keywords("{'items':{'type':'string'}}") @Nullable
            Set<Scope> scopes,

            boolean signed,
            @Nullable Instant expiresAt) {}

    /**
     * A key's replacement.
     *
     * @param keyNo Your own number for the new key. It is the idempotency key.
     * @param overlapSeconds How long the old key still works.
     */
    record KeyRotation(
            @BusinessNumber String keyNo,
            @Default("86400") @Range(max = 7_776_000) long overlapSeconds) {}

    /**
     * A new key, with the secrets that only the call that issues it is shown.
     *
     * @param view The key without its secrets.
     * @param key What to send as the bearer token. A repeat has none.
     * @param signingSecret What a signed key signs its requests with. A repeat has none.
     */
    record IssuedKey(
            @JsonUnwrapped KeyView view,
            @Secret @OmitIfNull @Nullable String key,
            @Secret @OmitIfNull @Nullable String signingSecret) {
        static Created<IssuedKey> of(ApiKeys.Grant grant) {
            ApiKeys.Issued secrets = grant.secrets();
            return secrets == null
                    ? new Created<>(new IssuedKey(grant.view(), null, null), true)
                    : new Created<>(new IssuedKey(grant.view(), secrets.key(), secrets.signingSecret()), false);
        }
    }

    /**
     * Which keys are listed.
     *
     * @param merchant Only this merchant's. 0 is the installation's own.
     */
    @Query
    record Filter(@Nullable MerchantId merchant) {}

    /** Issue a key. Its secrets are shown this once, and not to a repeat. */
    @Http("POST /v1/admin/keys")
    @Allow(ADMIN)
    @ApprovalBy("issued")
    @Refuses({NOT_FOUND, CONFLICT, UNPROCESSABLE})
    Created<IssuedKey> createKey(NewKey key, Author author) {
        return IssuedKey.of(keys.grant(author, request(key)));
    }

    /** A key needs no approval for what it does, so it needs one to exist. */
    ApprovalNeed issued(NewKey key) {
        return ApprovalNeed.forChange(!Scope.LOW_RISK.containsAll(request(key).scopes()));
    }

    /** List the keys, oldest first. */
    @Http("GET /v1/admin/keys")
    @Allow(ADMIN)
    Page<KeyView> listKeys(Filter filter, Paging paging) {
        return keys.list(filter.merchant(), paging.cursorLike("po_[0-9A-Z]{10}"), paging.limit());
    }

    /** Read a key, without its secrets. */
    @Http("GET /v1/admin/keys/{id}")
    @Allow(ADMIN)
    KeyView getKey(String id) {
        return keys.view(id);
    }

    /**
     * Issue a key just like this one, with the same expiry, and set this one to expire.
     *
     * @param id The key to replace.
     */
    @Http("POST /v1/admin/keys/{id}/rotate")
    @Allow(ADMIN)
    @ApprovalBy("rotated")
    @Refuses({CONFLICT, UNPROCESSABLE})
    Created<IssuedKey> rotateKey(String id, KeyRotation rotation, Author author) {
        return IssuedKey.of(keys.rotate(author, id, Duration.ofSeconds(rotation.overlapSeconds()), rotation.keyNo()));
    }

    ApprovalNeed rotated(String id) {
        return ApprovalNeed.forChange(!Scope.LOW_RISK.containsAll(keys.view(id).scopes()));
    }

    /** End a key at once, for good. */
    @Http("POST /v1/admin/keys/{id}/revoke")
    @Allow(ADMIN)
    @NoApproval
    @Refuses({CONFLICT, UNPROCESSABLE})
    KeyView revokeKey(String id, Author author) {
        return keys.revoke(author, id);
    }

    private KeyRequest request(NewKey key) {
        Set<Scope> scopes = requireNonNullElse(key.scopes(), Scope.MERCHANT);
        // Leaving the merchant out by mistake must not make an operator's key.
        if (key.merchant() == null && Collections.disjoint(scopes, Scope.INSTALLATION)) {
            throw Refusal.invalid("merchant", "is required");
        }
        MerchantId merchant = key.merchant() == null
                ? null
                : merchants.get(new MerchantId(key.merchant())).id();
        return new KeyRequest(
                key.keyNo(), merchant, requireNonNullElse(key.label(), ""), scopes, key.signed(), key.expiresAt());
    }
}
