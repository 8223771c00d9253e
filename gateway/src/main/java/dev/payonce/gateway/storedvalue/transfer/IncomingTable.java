package dev.payonce.gateway.storedvalue.transfer;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Lookup;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How incoming transfers are stored. */
final class IncomingTable {
    private record Key(PeerId peer, String number) {}

    private static final Bulk<Key> SELECT = Bulk.of(Key.class)
            .bigint("merchant_id", key -> key.peer().merchant())
            .text("peer_no", key -> key.peer().peerNo())
            .text("number", Key::number)
            .sql("""
                    SELECT t.* FROM :rows JOIN incoming_transfer t
                        ON t.merchant_id = r.merchant_id AND t.peer_no = r.peer_no AND t.number = r.number""");

    private static final Bulk.Columns<Incoming> CHANGING = Bulk.of(Incoming.class)
            .bigint("merchant_id", t -> t.peer().merchant())
            .text("id", Incoming::id)
            .text("state", Incoming::state)
            .text("code", Incoming::code)
            .time("ended_at", Incoming::endedAt);

    private static final Bulk<Incoming> INSERT = TransferTerms.columns(CHANGING, Incoming::terms)
            .text("peer_no", t -> t.peer().peerNo())
            .text("number", Incoming::number)
            .time("recorded_at", Incoming::recordedAt)
            .insertInto("incoming_transfer", "ON CONFLICT DO NOTHING RETURNING merchant_id, id");

    private static final Bulk<Incoming> END = CHANGING.sql("""
            UPDATE incoming_transfer t SET state = r.state, code = r.code, ended_at = r.ended_at
            FROM :rows WHERE t.merchant_id = r.merchant_id AND t.id = r.id AND t.state = 'prepared'
            RETURNING t.merchant_id, t.id""");

    private final Database database;
    private final Lookup<Key, Incoming> byNumber;

    IncomingTable(Database database) {
        this.database = database;
        byNumber = new Lookup<>(database, SELECT, Row.into(Key.class), Row.into(Incoming.class));
    }

    Optional<Incoming> find(PeerId peer, String number) {
        return byNumber.rows(new Key(peer, number)).stream().findFirst();
    }

    Incoming get(MerchantId merchant, String id) {
        return database.select("SELECT * FROM incoming_transfer WHERE merchant_id = ? AND id = ?", merchant, id)
                .find(Row.into(Incoming.class))
                .orElseThrow(() -> Refusal.notFound("incoming transfer with that id"));
    }

    /** Newest first. */
    Page<Incoming> list(MerchantId merchant, @Nullable String cursor, int limit) {
        return database.select(
                        "SELECT * FROM incoming_transfer WHERE merchant_id = ? AND id < ? ORDER BY id DESC",
                        merchant,
                        requireNonNullElse(cursor, "~"))
                .page(limit, Row.into(Incoming.class), Incoming::id);
    }

    /** Loses to any other first record of the peer's number, and to any other end. */
    static Change store(Incoming before, Incoming after) {
        return Change.guardedBy(before.state() == Incoming.State.UNKNOWN ? INSERT : END, after);
    }
}
