package dev.payonce.gateway.storedvalue.transfer;

import dev.payonce.gateway.core.ledger.Entry;
import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.database.Conditions;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.value.Created;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.Instant;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/** Records that two banks have paid each other outside the gateway, which makes room under the limit again. */
record SettleUps(Peers peers, Database database, Commits commits, InstantSource clock) {
    private record Owned(MerchantId merchant, SettleUp settleUp) {}

    private static final Bulk<Owned> INSERT = Bulk.of(Owned.class)
            .bigint("merchant_id", Owned::merchant)
            .text("settle_up_no", row -> row.settleUp().settleUpNo())
            .text("peer_no", row -> row.settleUp().peerNo())
            .text("direction", row -> row.settleUp().direction())
            .bigint("amount", row -> row.settleUp().amount())
            .text("currency", row -> row.settleUp().currency())
            .text("recorded_by", row -> row.settleUp().recordedBy())
            .time("recorded_at", row -> row.settleUp().recordedAt())
            .insertInto("settle_up", "ON CONFLICT DO NOTHING RETURNING merchant_id, settle_up_no");

    /** The payment is a fact, so it is taken even if transfers have since moved the position the other way. */
    Created<SettleUp> record(MerchantId merchant, SettleUp.Request request, String recordedBy) {
        var peer = new PeerId(merchant, request.peerNo());
        String number = request.settleUpNo();
        long minor = request.amount();
        var amount = new Money(minor, peers.get(peer).currency());
        Instant now = clock.instant();
        var settleUp =
                new SettleUp(number, peer.peerNo(), request.direction(), minor, amount.currency(), recordedBy, now);
        boolean paid = request.direction() == SettleUp.Direction.PAID;
        Change change = Change.guardedBy(INSERT, new Owned(merchant, settleUp));
        peer.entry(paid ? Entry.Kind.PAID_TO_PEER : Entry.Kind.PAID_BY_PEER, "settle-up/" + number, amount, now)
                .post(change);
        new Position(paid ? minor : -minor, 0, 0).addTo(change, peer);
        if (commits.commit(change)) {
            return new Created<>(settleUp, false);
        }
        SettleUp known = get(merchant, number);
        Refusal.unlessSame("peer_no", known.peerNo(), peer.peerNo());
        Refusal.unlessSame("direction", Names.of(known.direction()), Names.of(request.direction()));
        Refusal.unlessSame("amount", known.amount(), minor);
        return new Created<>(known, true);
    }

    SettleUp get(MerchantId merchant, String number) {
        return database.select("SELECT * FROM settle_up WHERE merchant_id = ? AND settle_up_no = ?", merchant, number)
                .find(Row.into(SettleUp.class))
                .orElseThrow(() -> Refusal.notFound("settle-up with that settle_up_no"));
    }

    /** Newest first, starting below the cursor {@code before}. */
    Page<SettleUp> list(MerchantId merchant, @Nullable String peerNo, long before, int limit) {
        return Conditions.of(merchant)
                .and("peer_no = ?", peerNo)
                .newest(database, "SELECT * FROM settle_up", "id", before, limit, Row.into(SettleUp.class));
    }
}
