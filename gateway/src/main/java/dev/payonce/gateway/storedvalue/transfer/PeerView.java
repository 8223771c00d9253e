package dev.payonce.gateway.storedvalue.transfer;

import java.net.URI;
import java.time.Instant;
import java.util.Currency;
import org.jspecify.annotations.Nullable;

/**
 * Another bank, and what each owes the other.
 *
 * @param peerNo Your own name for the peer.
 * @param currency The currency of all transfers with it.
 * @param ourUrl Where the peer calls us. Give it to the peer.
 * @param ourPublicKey What the peer checks our signatures with: Ed25519, as X.509 SubjectPublicKeyInfo in Base64.
 * @param oldKeyExpiresAt When our previous key stops signing. Null if the key has never been rotated.
 * @param url Where we call the peer. Null until it is linked.
 * @param publicKey What we check the peer's signatures with. Null until it is linked.
 * @param exposureLimit The most that either bank may owe the other, in minor units.
 * @param enabled Whether new transfers are taken. Those under way end in any case.
 * @param position What is owed, and what is under way.
 * @param version The id of the link's latest change, or 0. Send it back as `if_version`.
 * @param createdAt When the peer was added.
 */
public record PeerView(
        String peerNo,
        Currency currency,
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
                peer.currency(),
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
