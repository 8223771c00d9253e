package dev.payonce.gateway.api;

import static dev.payonce.gateway.api.ApprovalRule.NO_APPROVAL;
import static dev.payonce.gateway.core.api.Scope.READ;
import static dev.payonce.gateway.core.api.Scope.RECONCILE;
import static dev.payonce.gateway.core.api.Scope.STORED_VALUE;

import dev.payonce.gateway.clearing.reconciliation.PeerBills;
import dev.payonce.gateway.core.api.ApprovalNeed;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.storedvalue.transfer.Peer;
import dev.payonce.gateway.storedvalue.transfer.PeerId;
import dev.payonce.gateway.storedvalue.transfer.PeerView;
import dev.payonce.gateway.storedvalue.transfer.Peers;
import dev.payonce.gateway.storedvalue.transfer.SettleUps;
import io.helidon.webserver.http.HttpRouting;
import java.time.Duration;
import java.util.Currency;
import java.util.Set;

/** {@code /v1/peers} and {@code /v1/settle-ups}. */
public record PeerRoutes(Peers peers, SettleUps settleUps, PeerBills bills) {
    private static final long MAX_EXPOSURE = 1_000_000_000_000_000L;

    private static final Set<String> SETTLE_UP = Set.of("settle_up_no", "peer_no", "direction", "amount");

    public void register(HttpRouting.Builder routing, Guard guard) {
        routing.post("/v1/peers", guard.allow(this::add, NO_APPROVAL, STORED_VALUE))
                .get("/v1/peers", guard.allow(this::list, STORED_VALUE, READ))
                .get("/v1/peers/{peer_no}", guard.allow(this::get, STORED_VALUE, READ))
                .put("/v1/peers/{peer_no}/link", guard.allow(this::link, this::linked, STORED_VALUE))
                .post("/v1/peers/{peer_no}/rotate-key", guard.allow(this::rotateKey, NO_APPROVAL, STORED_VALUE))
                .post("/v1/peers/{peer_no}/statements", guard.allow(this::reconcile, NO_APPROVAL, RECONCILE))
                .post("/v1/settle-ups", guard.allow(this::settleUp, this::settledUp, RECONCILE))
                .get("/v1/settle-ups", guard.allow(this::listSettleUps, READ, RECONCILE))
                .get("/v1/settle-ups/{settle_up_no}", guard.allow(this::getSettleUp, READ, RECONCILE));
    }

    private void add(Call call) {
        Body body = call.body(Set.of("peer_no", "currency"));
        call.answerCreate(peers.add(new PeerId(call.merchant(), body.number("peer_no")), body.currency("currency")));
    }

    private void get(Call call) {
        call.query();
        call.answer(peers.view(id(call)));
    }

    private void list(Call call) {
        Query query = call.query("cursor", "limit");
        call.answer(peers.list(call.merchant(), query.text("cursor"), query.limit()));
    }

    private void link(Call call) {
        call.answer(peers.link(call.author(), id(call), requestedLink(call)));
    }

    /** Whoever answers at a peer's address, with its key, can end its open transfers: no limit makes that safe. */
    private ApprovalNeed linked(Call call) {
        Peer.Link link = requestedLink(call);
        PeerView peer = peers.view(id(call));
        boolean repointed = peer.url() != null
                && !(link.url().equals(peer.url()) && link.publicKey().equals(peer.publicKey()));
        // A temporary link ends by itself. Only a change that names its version, and sets no limit or time, leaves that
        // so.
        boolean madeToLast = peers.isTemporary(peer)
                && (call.author().ifVersion() == null
                        || call.author().revertAt() != null
                        || link.exposureLimit() != peer.exposureLimit());
        boolean narrowed = peer.url() != null
                && !repointed
                && link.exposureLimit() <= peer.exposureLimit()
                && (peer.enabled() || !link.enabled());
        return ApprovalNeed.forAmount(
                        call.merchant(),
                        new Money(narrowed ? 0 : link.exposureLimit(), Currency.getInstance(peer.currency())))
                .alwaysIf(repointed || madeToLast)
                .about("peers", peer.peerNo());
    }

    private Peer.Link requestedLink(Call call) {
        Body body = call.ruleBody("url", "public_key", "exposure_limit", "enabled");
        return new Peer.Link(
                peers.checkUrl(body.text("url", 1024)),
                body.text("public_key", 128),
                body.whole("exposure_limit", 0, MAX_EXPOSURE),
                !body.has("enabled") || body.flag("enabled"));
    }

    private void rotateKey(Call call) {
        Duration overlap = call.ruleBody("overlap_seconds")
                .seconds("overlap_seconds", WebhookRoutes.DEFAULT_OVERLAP, WebhookRoutes.LONGEST_OVERLAP);
        call.answer(peers.rotateKey(call.author(), id(call), overlap));
    }

    private void reconcile(Call call) {
        PeerId peer = id(call);
        call.answerCreate(bills.take(
                peer.merchant(), peer.peerNo(), call.body(Set.of("date")).date("date")));
    }

    private void settleUp(Call call) {
        Body body = call.body(SETTLE_UP);
        String number = body.number("settle_up_no");
        call.answerCreate(settleUps.record(
                new PeerId(call.merchant(), body.number("peer_no")),
                number,
                body.choice("direction", SettleUps.Direction.class),
                body.amount("amount"),
                call.credential()));
    }

    private ApprovalNeed settledUp(Call call) {
        Body body = call.body(SETTLE_UP);
        String number = body.number("settle_up_no");
        Peer peer = peers.get(new PeerId(call.merchant(), body.number("peer_no")));
        return ApprovalNeed.forAmount(call.merchant(), new Money(body.amount("amount"), peer.currency()))
                .numbered(number)
                .about("peers", peer.id().peerNo());
    }

    private void getSettleUp(Call call) {
        call.query();
        call.answer(settleUps.get(call.merchant(), call.path("settle_up_no")));
    }

    private void listSettleUps(Call call) {
        Query query = call.query("peer_no", "cursor", "limit");
        call.answer(settleUps.list(
                call.merchant(), query.text("peer_no"), query.serialCursor(Long.MAX_VALUE), query.limit()));
    }

    private static PeerId id(Call call) {
        return new PeerId(call.merchant(), call.path("peer_no"));
    }
}
