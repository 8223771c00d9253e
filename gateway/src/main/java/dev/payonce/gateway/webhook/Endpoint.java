package dev.payonce.gateway.webhook;

import java.net.URI;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A merchant's receiver. After a rotation, the old secret signs beside the new one until {@code oldExpiresAt}. */
public record Endpoint(
        String id,
        URI url,
        String secret,
        @Nullable String oldSecret,
        @Nullable Instant oldExpiresAt,
        Instant createdAt) {

    List<String> secretsAt(Instant now) {
        return oldSecret != null && oldExpiresAt != null && now.isBefore(oldExpiresAt)
                ? List.of(secret, oldSecret)
                : List.of(secret);
    }

    @Override
    public String toString() {
        return id;
    }
}
