package dev.payonce.gateway.core.webhook;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Lookup;
import dev.payonce.gateway.infra.database.Row;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The stored events, and every try at delivering them. */
public final class EventLog {
    private record Key(MerchantId merchant, String id) {}

    private record Tried(MerchantId merchant, Delivery delivery) {}

    private static final Bulk<Event> INSERT_EVENT = Bulk.of(Event.class)
            .bigint("merchant_id", Event::merchant)
            .text("id", Event::id)
            .text("type", Event::type)
            .text("reference", Event::reference)
            .text("payload", Event::payload)
            .time("created_at", Event::at)
            .insertInto("event");
    private static final Bulk<Tried> INSERT_DELIVERY = Bulk.of(Tried.class)
            .bigint("merchant_id", Tried::merchant)
            .text("event_id", tried -> tried.delivery().eventId())
            .text("endpoint_id", tried -> tried.delivery().endpointId())
            .time("sent_at", tried -> tried.delivery().sentAt())
            .time("ended_at", tried -> tried.delivery().endedAt())
            .with("delivered", "boolean", tried -> tried.delivery().delivered())
            .text("result", tried -> tried.delivery().result())
            .insertInto("delivery");
    private static final Bulk<Key> SELECT = Bulk.of(Key.class)
            .bigint("merchant_id", Key::merchant)
            .text("id", Key::id)
            .sql("SELECT * FROM :rows JOIN event USING (merchant_id, id)");

    private final Database database;
    private final Lookup<Key, Event> byId;

    public EventLog(Database database) {
        this.database = database;
        byId = new Lookup<>(database, SELECT, row -> new Key(row.merchant(), row.text("id")), EventLog::read);
    }

    static void append(Change change, Event event) {
        change.add(INSERT_EVENT, event);
    }

    static void append(Change change, MerchantId merchant, Delivery delivery) {
        change.add(INSERT_DELIVERY, new Tried(merchant, delivery));
    }

    public Event get(MerchantId merchant, String id) {
        return byId.rows(new Key(merchant, id)).stream()
                .findFirst()
                .orElseThrow(() -> Refusal.notFound("event with that id"));
    }

    /** Newest first: all of the merchant's, or those about one business number. */
    public Page<Event> list(MerchantId merchant, @Nullable String reference, @Nullable String cursor, int limit) {
        String sql = reference == null
                ? "SELECT * FROM event WHERE merchant_id = :merchant AND id < :cursor ORDER BY id DESC LIMIT :limit"
                : """
                WITH about AS MATERIALIZED (SELECT * FROM event WHERE merchant_id = :merchant AND reference = :reference)
                SELECT * FROM about WHERE id < :cursor ORDER BY id DESC LIMIT :limit""";
        List<Event> rows = database.with(handle -> handle.createQuery(sql)
                .bind("merchant", merchant.value())
                .bind("reference", reference)
                .bind("cursor", requireNonNullElse(cursor, "~"))
                .bind("limit", limit + 1)
                .map(Row.mapper(EventLog::read))
                .list());
        return Page.of(rows, limit, Event::id);
    }

    /** The tries at delivering these events, oldest first. */
    public List<Delivery> deliveries(MerchantId merchant, List<Event> events) {
        return database.with(handle -> handle.createQuery("""
                        SELECT * FROM delivery WHERE merchant_id = :merchant AND event_id = ANY(:events)
                        ORDER BY sent_at""")
                .bind("merchant", merchant.value())
                .bindArray(
                        "events", String.class, events.stream().map(Event::id).toList())
                .map(Row.mapper(Row.into(Delivery.class)))
                .list());
    }

    private static Event read(Row row) throws SQLException {
        return Event.stored(
                row.merchant(),
                row.text("id"),
                row.text("type"),
                row.text("reference"),
                row.textOrNull("payload"),
                row.time("created_at"));
    }
}
