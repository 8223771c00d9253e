package dev.payonce.gateway.storedvalue.transfer;

import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.schema.SchemaName;
import dev.payonce.gateway.infra.value.Money;

/**
 * Where two banks stand with each other.
 *
 * @param owed What the peer owes, in minor units. Negative if this bank owes the peer.
 * @param incoming The peer's transfers that are prepared here and have not ended, in minor units.
 * @param outgoing Our transfers to the peer that are accepted and have not ended, in minor units.
 */
@SchemaName("")
public record Position(long owed, long incoming, long outgoing) {
    /** Here a position is a step by which the stored one changes. */
    private record Shift(PeerId peer, Position by) {}

    private static final Bulk<Shift> SHIFT = Bulk.of(Shift.class)
            .bigint("merchant_id", shift -> shift.peer().merchant())
            .text("peer_no", shift -> shift.peer().peerNo())
            .bigint("owed", shift -> shift.by().owed())
            .bigint("incoming", shift -> shift.by().incoming())
            .bigint("outgoing", shift -> shift.by().outgoing())
            .sql("""
                    UPDATE peer p SET owed = p.owed + t.owed, incoming = p.incoming + t.incoming, outgoing = p.outgoing + t.outgoing,
                        admits_incoming = t.admits_incoming, admits_outgoing = t.admits_outgoing
                    FROM (
                        SELECT merchant_id, peer_no, sum(owed) AS owed, sum(incoming) AS incoming, sum(outgoing) AS outgoing,
                            max(incoming) > 0 AS admits_incoming, max(outgoing) > 0 AS admits_outgoing
                        FROM :rows GROUP BY 1, 2 ORDER BY 1, 2) t
                    WHERE p.merchant_id = t.merchant_id AND p.peer_no = t.peer_no""")
            .runLast();

    static Position sending(Money amount) {
        return new Position(0, 0, amount.minor());
    }

    static Position sent(Money amount) {
        return new Position(-amount.minor(), 0, -amount.minor());
    }

    static Position notSent(Money amount) {
        return new Position(0, 0, -amount.minor());
    }

    static Position receiving(Money amount) {
        return new Position(0, amount.minor(), 0);
    }

    static Position received(Money amount) {
        return new Position(amount.minor(), -amount.minor(), 0);
    }

    static Position notReceived(Money amount) {
        return new Position(0, -amount.minor(), 0);
    }

    /** A change that takes on a transfer loses, as if to its guard, if that would now pass the limit. */
    void addTo(Change change, PeerId peer) {
        change.add(SHIFT, new Shift(peer, this));
        if (incoming > 0 || outgoing > 0) {
            change.drawsOn(peer);
        }
    }
}
