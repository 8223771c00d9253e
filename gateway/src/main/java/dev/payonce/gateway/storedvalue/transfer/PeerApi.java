package dev.payonce.gateway.storedvalue.transfer;

import static dev.payonce.gateway.core.api.Scope.READ;
import static dev.payonce.gateway.core.api.Scope.RECONCILE;
import static dev.payonce.gateway.core.api.Scope.STORED_VALUE;
import static dev.payonce.gateway.infra.value.Refusal.Kind.CONFLICT;
import static dev.payonce.gateway.infra.value.Refusal.Kind.NOT_FOUND;
import static dev.payonce.gateway.infra.value.Refusal.Kind.UNPROCESSABLE;

import dev.payonce.gateway.core.api.Allow;
import dev.payonce.gateway.core.api.ApprovalBy;
import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.api.Call;
import dev.payonce.gateway.core.api.Http;
import dev.payonce.gateway.core.api.NoApproval;
import dev.payonce.gateway.core.api.Paging;
import dev.payonce.gateway.core.api.Query;
import dev.payonce.gateway.core.api.Refuses;
import dev.payonce.gateway.core.api.Tag;
import dev.payonce.gateway.infra.schema.BusinessNumber;
import dev.payonce.gateway.infra.schema.Default;
import dev.payonce.gateway.infra.schema.DescribedAs;
import dev.payonce.gateway.infra.schema.TextLine;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Page;
import java.time.Duration;
import java.util.Currency;
import org.hibernate.validator.constraints.Range;
import org.jspecify.annotations.Nullable;

/** Other banks that this one exchanges transfers with, and the payments that settle what each owes. */
@Tag("Peers")
record PeerApi(Peers peers, SettleUps settleUps) {
    /**
     * A new peer.
     *
     * @param peerNo Your own name for the other bank. It is the idempotency key.
     * @param currency The one currency of all transfers with it.
     */
    record PeerRequest(@BusinessNumber String peerNo, Currency currency) {}

    /**
     * Where a peer is, what it signs with, and how far it is trusted.
     *
     * @param url The `our_url` that the peer gave you.
     * @param publicKey The `our_public_key` that the peer gave you, in at most 128 characters.
     * @param exposureLimit The most that either bank may owe the other, in minor units, counting what is under way.
     * @param enabled Whether new transfers are taken, in either direction.
     */
    record PeerLink(
            @TextLine(1024) String url,
            @DescribedAs(String.class) @TextLine(128) String publicKey,
            @Range(min = 0, max = 1_000_000_000_000_000L) long exposureLimit,
            @Default("true") boolean enabled) {}

    /**
     * How our key for a peer is replaced.
     *
     * @param overlapSeconds How long the old key signs too, so that the peer has time to take up the new one.
     */
    record PeerKeyRotation(
            @Default("86400") @Range(min = 0, max = 604_800) long overlapSeconds) {}

    /**
     * Which settle-ups are listed.
     *
     * @param peerNo Only the settle-ups with this peer.
     */
    @Query
    record Filter(@Nullable String peerNo) {}

    /** Make our address and key for another bank. Nothing passes until the peer is linked. */
    @Http("POST /v1/peers")
    @Allow(STORED_VALUE)
    @NoApproval
    @Refuses(UNPROCESSABLE)
    Created<PeerView> createPeer(MerchantId merchant, PeerRequest request) {
        return peers.add(new PeerId(merchant, request.peerNo()), request.currency());
    }

    /** List peers by name. */
    @Http("GET /v1/peers")
    @Allow({STORED_VALUE, READ})
    Page<PeerView> listPeers(MerchantId merchant, Paging paging) {
        return peers.list(merchant, paging.cursor(), paging.limit());
    }

    /** Read a peer and its position. */
    @Http("GET /v1/peers/{peer_no}")
    @Allow({STORED_VALUE, READ})
    PeerView getPeer(MerchantId merchant, String peerNo) {
        return peers.view(new PeerId(merchant, peerNo));
    }

    /** Set a peer's address, key and exposure limit. */
    @Http("PUT /v1/peers/{peer_no}/link")
    @Allow(STORED_VALUE)
    @ApprovalBy("linked")
    @Refuses({CONFLICT, UNPROCESSABLE})
    PeerView linkPeer(MerchantId merchant, String peerNo, PeerLink request, Author author) {
        return peers.link(author, new PeerId(merchant, peerNo), checked(request));
    }

    /** Whoever answers at a peer's address, with its key, can end its open transfers: no limit makes that safe. */
    ApprovalNeed linked(MerchantId merchant, String peerNo, PeerLink request, Author author) {
        Peer.Link link = checked(request);
        PeerView peer = peers.view(new PeerId(merchant, peerNo));
        boolean repointed = peer.url() != null
                && !(link.url().equals(peer.url()) && link.publicKey().equals(peer.publicKey()));
        // A temporary link stays temporary only if the change names its version, and sets no new limit or time.
        boolean madeToLast = peers.isTemporary(peer)
                && (author.ifVersion() == null
                        || author.revertAt() != null
                        || link.exposureLimit() != peer.exposureLimit());
        boolean narrowed = peer.url() != null
                && !repointed
                && link.exposureLimit() <= peer.exposureLimit()
                && (peer.enabled() || !link.enabled());
        return ApprovalNeed.forAmount(merchant, new Money(narrowed ? 0 : link.exposureLimit(), peer.currency()))
                .alwaysIf(repointed || madeToLast)
                .about("peers", peerNo);
    }

    private Peer.Link checked(PeerLink link) {
        return new Peer.Link(peers.checkUrl(link.url()), link.publicKey(), link.exposureLimit(), link.enabled());
    }

    /** Replace the key that we sign with for a peer. */
    @Http("POST /v1/peers/{peer_no}/rotate-key")
    @Allow(STORED_VALUE)
    @NoApproval
    @Refuses({CONFLICT, UNPROCESSABLE})
    PeerView rotatePeerKey(MerchantId merchant, String peerNo, PeerKeyRotation request, Author author) {
        return peers.rotateKey(author, new PeerId(merchant, peerNo), Duration.ofSeconds(request.overlapSeconds()));
    }

    /** Record a payment between this bank and a peer. */
    @Http("POST /v1/settle-ups")
    @Allow(RECONCILE)
    @ApprovalBy("settledUp")
    @Refuses({NOT_FOUND, UNPROCESSABLE})
    Created<SettleUp> createSettleUp(Call call, SettleUp.Request request) {
        return settleUps.record(call.merchant(), request, call.credential());
    }

    ApprovalNeed settledUp(MerchantId merchant, SettleUp.Request request) {
        Peer peer = peers.get(new PeerId(merchant, request.peerNo()));
        return ApprovalNeed.forAmount(merchant, new Money(request.amount(), peer.currency()))
                .numbered(request.settleUpNo())
                .about("peers", request.peerNo());
    }

    /** List settle-ups, newest first. */
    @Http("GET /v1/settle-ups")
    @Allow({READ, RECONCILE})
    Page<SettleUp> listSettleUps(MerchantId merchant, Filter filter, Paging paging) {
        return settleUps.list(merchant, filter.peerNo(), paging.serialCursor(Long.MAX_VALUE), paging.limit());
    }

    /** Read a settle-up. */
    @Http("GET /v1/settle-ups/{settle_up_no}")
    @Allow({READ, RECONCILE})
    SettleUp getSettleUp(MerchantId merchant, String settleUpNo) {
        return settleUps.get(merchant, settleUpNo);
    }
}
