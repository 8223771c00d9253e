package dev.payonce.gateway.acquiring.store;

import dev.payonce.gateway.infra.schema.OmitIfNull;
import java.net.URI;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A store, or a till or table in one.
 *
 * @param storeNo Your own number for the store.
 * @param terminalNo Your own number for the till or table. Absent for a store.
 * @param kind What kind of place it is.
 * @param name What payers and staff see it called.
 * @param enabled Whether it is switched on. A terminal takes payments only if its store is enabled too.
 * @param codeUrl Where its printed code leads. Null for a till.
 * @param createdAt When it was added.
 * @param version The id of its latest change, or 0. Send it back as `if_version`.
 */
record PlaceView(
        String storeNo,
        @OmitIfNull @Nullable String terminalNo,
        Place.Kind kind,
        String name,
        boolean enabled,
        @Nullable String codeUrl,
        Instant createdAt,
        long version) {
    static PlaceView of(Place place, URI publicUrl, long version) {
        return new PlaceView(
                place.id().storeNo(),
                place.id().terminalNo(),
                place.kind(),
                place.name(),
                place.enabled(),
                place.codePath().map(path -> publicUrl + path).orElse(null),
                place.createdAt(),
                version);
    }
}
