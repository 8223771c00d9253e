package dev.payonce.gateway.storedvalue.transfer;

import dev.payonce.gateway.core.instruction.Route;
import java.net.URI;
import java.time.Instant;
import java.util.Arrays;
import java.util.Currency;
import org.jspecify.annotations.Nullable;

/**
 * Another bank, as it is set up here. Each peer gets a key of ours that no other knows us by, so what is signed for one
 * is worthless at any other.
 *
 * @param serial stands where a channel's id would
 * @param link null until the two banks have exchanged addresses and keys
 * @param retiring our previous key, after a rotation
 */
public record Peer(
        PeerId id,
        long serial,
        Currency currency,
        @Nullable Link link,
        SigningKey key,
        @Nullable Retiring retiring,
        Instant createdAt) {
    /**
     * Where the peer is, what it signs with, and how far it is trusted.
     *
     * @param exposureLimit the most that either bank may come to owe the other, counting what is under way
     * @param enabled whether new transfers are taken, in either direction. Those under way end regardless
     */
    public record Link(URI url, String publicKey, long exposureLimit, boolean enabled) {}

    /** A key that still signs, beside its successor, so that the peer has time to take that one up. */
    public record Retiring(SigningKey key, Instant until) {}

    boolean enabled() {
        return link != null && link.enabled();
    }

    Route route() {
        return new Route(serial, PeerId.PROVIDER, id.peerNo());
    }

    /** The value of the signature header for this content. */
    String sign(byte[] content, Instant now) {
        String current = key.sign(content);
        return retiring != null && now.isBefore(retiring.until())
                ? current + " " + retiring.key().sign(content)
                : current;
    }

    /** Whether the header holds the peer's signature of this content. */
    boolean signed(byte[] content, String header) {
        return link != null
                && Arrays.stream(header.split(" ", -1))
                        .limit(Signing.MAX_SIGNATURES)
                        .anyMatch(signature -> SigningKey.verifies(link.publicKey(), content, signature));
    }
}
