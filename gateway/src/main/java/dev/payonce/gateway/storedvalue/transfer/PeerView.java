package dev.payonce.gateway.storedvalue.transfer;

import java.net.URI;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A peer as the API shows it. {@code ourUrl} and {@code ourPublicKey} are what the other bank has to be told.
 *
 * @param version of the link
 */
public record PeerView(
        String peerNo,
        String currency,
        URI ourUrl,
        String ourPublicKey,
        @Nullable Instant oldKeyExpiresAt,
        @Nullable URI url,
        @Nullable String publicKey,
        long exposureLimit,
        boolean enabled,
        Position position,
        long version,
        Instant createdAt) {
    static PeerView of(Peer peer, Exposure exposure, long version, URI publicUrl) {
        Peer.Link link = peer.link();
        return new PeerView(
                peer.id().peerNo(),
                peer.currency().getCurrencyCode(),
                URI.create(publicUrl + "/peers/" + peer.id()),
                peer.key().publicKey(),
                peer.retiring() == null ? null : peer.retiring().until(),
                link == null ? null : link.url(),
                link == null ? null : link.publicKey(),
                exposure.limit(),
                peer.enabled(),
                exposure.position(),
                version,
                peer.createdAt());
    }
}
