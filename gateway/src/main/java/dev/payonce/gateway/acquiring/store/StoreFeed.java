package dev.payonce.gateway.acquiring.store;

import dev.payonce.gateway.infra.database.Broadcasts;
import dev.payonce.gateway.infra.database.Bulk;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.database.Lookup;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.OrderNo;
import dev.payonce.gateway.infra.value.Page;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Each store's paid payments, in the order of their commits. A payment takes its position in the commit that makes it
 * paid, under a lock on the store's last position, so none can later appear behind one that a follower has seen.
 */
public final class StoreFeed implements AutoCloseable {
    private static final String TOPIC = "feed";
    private static final int LATEST = 10;
    private static final int PAGE = 100;
    private static final Pattern CURSOR = Pattern.compile("[0-9]{1,18}");

    private record Paid(MerchantId merchant, String storeNo, OrderNo orderNo) {}

    // Run last and in key order, so that the locks are held only for the commit itself and cannot deadlock.
    // Citus would send materialized rows to every worker, and so fail while any is away.
    private static final Bulk<Paid> APPEND = Bulk.of(Paid.class)
            .bigint("merchant_id", Paid::merchant)
            .text("store_no", Paid::storeNo)
            .text("order_no", Paid::orderNo)
            .sql("""
                    WITH paid AS NOT MATERIALIZED (
                        SELECT *, row_number() OVER (PARTITION BY merchant_id, store_no) - 1 AS behind FROM :rows),
                    ends AS (
                        INSERT INTO store_feed_end (merchant_id, store_no, position)
                        SELECT merchant_id, store_no, count(*) FROM paid GROUP BY 1, 2 ORDER BY 1, 2
                        ON CONFLICT (merchant_id, store_no)
                        DO UPDATE SET position = store_feed_end.position + excluded.position RETURNING *)
                    INSERT INTO store_feed (merchant_id, store_no, position, order_no)
                    SELECT merchant_id, store_no, position - behind, order_no
                    FROM paid JOIN ends USING (merchant_id, store_no)""")
            .runLast();

    private static final Bulk<PlaceId> END = Bulk.of(PlaceId.class)
            .bigint("merchant_id", PlaceId::merchant)
            .text("store_no", PlaceId::storeNo)
            .sql(
                    "SELECT e.* FROM :rows JOIN store_feed_end e ON e.merchant_id = r.merchant_id AND e.store_no = r.store_no");

    /** One for each store that is being followed. It rings once, and is then replaced. */
    private final Map<String, CountDownLatch> bells = new ConcurrentHashMap<>();

    private final Lookup<PlaceId, Long> ends;
    private final Database database;
    private final Broadcasts broadcasts;
    private volatile boolean closed;

    public StoreFeed(Database database, Broadcasts broadcasts) {
        this.database = database;
        this.broadcasts = broadcasts;
        ends = new Lookup<>(
                database,
                END,
                row -> new PlaceId(row.merchant(), row.text("store_no"), null),
                row -> row.number("position"));
        broadcasts.subscribe(TOPIC, this::ring, this::ringAll);
    }

    /** Adds the payment to the feed, with the change that makes it paid. */
    public void append(Change change, MerchantId merchant, String storeNo, OrderNo orderNo) {
        String key = key(merchant, storeNo);
        broadcasts.announce(change, TOPIC, key);
        change.add(APPEND, new Paid(merchant, storeNo, orderNo)).afterCommit(() -> ring(key));
    }

    /**
     * The payments after the cursor, oldest first, waiting up to {@code wait} for one. With no cursor it is the latest
     * few, at once. The page always has a {@code next}.
     */
    public Page<OrderNo> follow(PlaceId store, @Nullable String cursor, Duration wait) {
        if (cursor != null && !CURSOR.matcher(cursor).matches()) {
            throw Refusal.invalid("after", "is not a cursor that this call returned");
        }
        long seen = cursor == null ? Long.MAX_VALUE : Long.parseLong(cursor);
        long deadline = System.nanoTime() + wait.toNanos();
        long end;
        CountDownLatch bell;
        do {
            // The bell is taken before the read, so that no payment can fall between the two.
            bell = bells.computeIfAbsent(key(store.merchant(), store.storeNo()), _ -> new CountDownLatch(1));
            end = end(store);
        } while (end == seen && !closed && rings(bell, deadline));
        // A cursor past the end was issued before a restore from backup. Its follower starts afresh.
        long from = seen > end ? Math.max(0, end - LATEST) : seen;
        long to = Math.min(end, from + PAGE);
        return new Page<>(from == to ? List.of() : between(store, from, to), Long.toString(to));
    }

    /** Followers share the read, since a node that hears no broadcasts wakes them all once a second. */
    private long end(PlaceId store) {
        return ends.rows(store).stream().findFirst().orElse(0L);
    }

    private List<OrderNo> between(PlaceId store, long after, long last) {
        return database.select("""
                        SELECT order_no FROM store_feed
                        WHERE merchant_id = ? AND store_no = ? AND position > ? AND position <= ? ORDER BY position""", store.merchant(), store.storeNo(), after, last)
                .list(row -> new OrderNo(row.text("order_no")));
    }

    private static boolean rings(CountDownLatch bell, long deadlineNanos) {
        try {
            return bell.await(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private void ring(String key) {
        CountDownLatch bell = bells.remove(key);
        if (bell != null) {
            bell.countDown();
        }
    }

    private void ringAll() {
        bells.keySet().forEach(this::ring);
    }

    private static String key(MerchantId merchant, String storeNo) {
        return merchant + "/" + storeNo;
    }

    /** Answers everyone who is waiting. */
    @Override
    public void close() {
        closed = true;
        ringAll();
    }
}
