package dev.payonce.gateway.core.webhook;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.payonce.gateway.core.change.Masked;
import dev.payonce.gateway.infra.outbound.SecretUrl;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A merchant's receiver. After a rotation, the old secret signs beside the new one until {@code oldExpiresAt}.
 *
 * @param olderSecrets those of earlier rotations. The receiver may hold any of them, if an answer was lost
 */
public record Endpoint(
        String id,
        URI url,
        String secret,
        @Nullable String oldSecret,
        @Nullable Instant oldExpiresAt,
        @JsonSetter(nulls = Nulls.AS_EMPTY) List<Retiring> olderSecrets,
        Instant createdAt)
        implements Masked {

    /** A secret that has been replaced, and signs until it expires. */
    public record Retiring(String secret, Instant expiresAt) {
        @Override
        public String toString() {
            return "a secret until " + expiresAt;
        }
    }

    @Override
    public Endpoint masked(Mask mask) {
        return new Endpoint(
                id,
                new SecretUrl(url).masked(mask::of),
                mask.of(secret),
                oldSecret == null ? null : mask.of(oldSecret),
                oldExpiresAt,
                olderSecrets.stream()
                        .map(each -> new Retiring(mask.of(each.secret()), each.expiresAt()))
                        .toList(),
                createdAt);
    }

    /** Every secret that signs now goes on for {@code overlap}, or until its own expiry if that is sooner. */
    Endpoint rotated(String next, Instant now, Duration overlap) {
        Instant end = now.plus(overlap);
        List<Retiring> older = retiringAt(now)
                .map(each -> each.expiresAt().isAfter(end) ? new Retiring(each.secret(), end) : each)
                .toList();
        return new Endpoint(id, url, next, secret, end, overlap.isZero() ? List.of() : older, createdAt);
    }

    List<String> secretsAt(Instant now) {
        return oldSecret == null
                ? List.of(secret)
                : Stream.concat(Stream.of(secret), retiringAt(now).map(Retiring::secret))
                        .toList();
    }

    private Stream<Retiring> retiringAt(Instant now) {
        Stream<Retiring> old = oldSecret == null || oldExpiresAt == null
                ? Stream.empty()
                : Stream.of(new Retiring(oldSecret, oldExpiresAt));
        return Stream.concat(old, olderSecrets.stream()).filter(each -> now.isBefore(each.expiresAt()));
    }

    @Override
    public String toString() {
        return id;
    }
}
