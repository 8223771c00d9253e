package dev.payonce.gateway.acquiring.store;

import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a sale is made: a store, or a till or table in one.
 *
 * @param firstName the name that it was created with, which a repeat of that call must still carry
 * @param code the unguessable part of its printed code; a till has none
 */
public record Place(
        PlaceId id,
        Kind kind,
        String name,
        String firstName,
        boolean enabled,
        @Nullable String code,
        Instant createdAt) {
    public enum Kind {
        STORE,
        TILL,
        TABLE
    }

    /** Where its printed code leads, under the gateway's public URL. */
    public Optional<String> codePath() {
        return Optional.ofNullable(code).map(secret -> "/pay/" + id.merchant() + "/" + secret);
    }
}
