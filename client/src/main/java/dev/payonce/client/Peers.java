package dev.payonce.client;

import java.time.LocalDate;
import java.util.Map;

/** The other banks that transfers can go to, and what is owed between them and this one. */
public final class Peers {
    private static final String ALL = "peers";
    private static final String SETTLE_UPS = "settle-ups";

    private final Api api;

    Peers(Api api) {
        this.api = api;
    }

    /** Makes our address and key, for the other bank to {@link #link} to. */
    public Result<Peer> create(String peerNo, String currency) {
        return api.send(Call.post(ALL).body(Map.of("peer_no", peerNo, "currency", currency)), Peer.class);
    }

    public Result<Peer> link(String peerNo, Peer.Link link) {
        return api.send(Call.of("PUT", ALL, peerNo, "link").body(link), Peer.class);
    }

    /** A lost answer is not tried again. {@link #get} tells the new key. */
    public Result<Peer> rotateKey(String peerNo, Peer.Rotation rotation) {
        return api.send(Call.post(ALL, peerNo, "rotate-key").body(rotation).unrepeatable(), Peer.class);
    }

    public Peer get(String peerNo) {
        return api.read(Call.get(ALL, peerNo), Peer.class);
    }

    public Listing<Peer> list() {
        return api.list(Call.get(ALL), Peer.class);
    }

    /** Fetches the peer's statement of a day, and reconciles it. */
    public Result<Bill> reconcile(String peerNo, LocalDate date) {
        return api.send(Call.post(ALL, peerNo, "statements").body(Map.of("date", date)), Bill.class);
    }

    /** Records a payment between the two banks. */
    public Result<SettleUp> settleUp(SettleUp.Request request) {
        return api.send(Call.post(SETTLE_UPS).body(request), SettleUp.class);
    }

    public SettleUp getSettleUp(String settleUpNo) {
        return api.read(Call.get(SETTLE_UPS, settleUpNo), SettleUp.class);
    }

    public Listing<SettleUp> settleUpsWith(String peerNo) {
        return api.list(Call.get(SETTLE_UPS).query("peer_no", peerNo), SettleUp.class);
    }

    public Listing<SettleUp> settleUps() {
        return api.list(Call.get(SETTLE_UPS), SettleUp.class);
    }
}
