package dev.payonce.gateway.infra.database;

import dev.payonce.gateway.infra.limit.Deadline;
import dev.payonce.gateway.infra.value.Tokens;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the caches of all nodes coherent, by leases.
 *
 * <ul>
 *   <li>A node that has heard its own heartbeat has heard every change committed before it. For the {@link #LEASE} it
 *       then reads its caches with no I/O.
 *   <li>A change waits until each node that holds a lease has acknowledged it, or until that lease is over.
 *   <li>A node with no lease first reads the configuration's version, which is the head of the record of changes. It
 *       loads nothing again while that stays the same.
 * </ul>
 */
final class Invalidations {
    static final Duration LEASE = Duration.ofSeconds(3);
    static final String VERSION = "SELECT hash FROM rule_change_head";

    private static final Duration REPEAT_AFTER = Duration.ofMillis(250);

    private final Map<String, Cache<?>> caches = new ConcurrentHashMap<>();
    private final Map<String, Announcement> awaited = new ConcurrentHashMap<>();
    private final Batcher<Boolean, String> versions;
    private final Database database;
    private final String node;
    /** Every change up to this version has been applied to the caches. */
    private volatile @Nullable String heardVersion;

    private volatile long leaseEndNanos = System.nanoTime();

    Invalidations(Database database, String node) {
        this.database = database;
        this.node = node;
        versions = database.batcher("versions", Duration.ZERO, calls -> {
            String version = database.ahead(
                    handle -> handle.select(VERSION).mapTo(String.class).one());
            calls.forEach(call -> call.output().complete(version));
        });
    }

    void register(String topic, Cache<?> cache) {
        caches.put(topic, cache);
    }

    boolean isHearing() {
        return leaseEndNanos - System.nanoTime() > 0;
    }

    /** The version as read after this call began, or null if the caches already follow it. Callers share the read. */
    @Nullable
    String unheardVersion() {
        String version = versions.call(new Call<>(true, "", VERSION));
        return version.equals(heardVersion) ? null : version;
    }

    /** A new connection hears all that follows this version. What came before it may have been missed. */
    void resumeAt(String version) {
        if (!version.equals(heardVersion)) {
            caches.values().forEach(cache -> cache.invalidateUnlessAt(version));
            heardVersion = version;
        }
    }

    /** The heartbeat that left at this time, and found this version, has come back. */
    void renewLease(long sentNanos, String version) {
        heardVersion = version;
        leaseEndNanos = sentNanos + LEASE.toNanos();
    }

    void endLease() {
        leaseEndNanos = System.nanoTime();
    }

    /**
     * Applies a message, and says whether another node awaits an acknowledgement. This node's own announcements count
     * too: a commit whose answer was lost can land after its caller has dropped the key.
     */
    boolean apply(String id, String topic, String key) {
        Cache<?> cache = caches.get(topic);
        if (cache != null) {
            cache.invalidate(key);
        }
        return id.contains(":") && !id.startsWith(node);
    }

    void acknowledged(String id, String byNode) {
        Announcement announcement = awaited.get(id);
        if (announcement != null) {
            announcement.acknowledgedBy.add(byNode);
            announcement.news.release();
        }
    }

    Announcement announcement(String topic, String key) {
        var announcement = new Announcement(topic, key);
        awaited.put(announcement.id, announcement);
        return announcement;
    }

    /** The news that one key has changed. */
    final class Announcement implements AutoCloseable {
        private final String id = node + ":" + Tokens.random(8);
        private final Set<String> acknowledgedBy = ConcurrentHashMap.newKeySet();
        private final Semaphore news = new Semaphore(0);
        private final String message;

        private Announcement(String topic, String key) {
            message = id + " " + topic + " " + key;
            acknowledgedBy.add(node);
        }

        void send(Handle handle) {
            handle.execute(Listener.NOTIFY, message);
        }

        /** Call it after the commit. It never fails, since the change stands, and every lease ends by itself. */
        void awaitOtherNodes() {
            long endNanos = System.nanoTime() + Deadline.within(LEASE).toNanos();
            try {
                List<String> holders = database.with(Listener::leaseHolders);
                while (!acknowledgedBy.containsAll(holders) && endNanos - System.nanoTime() > 0) {
                    long waitNanos = Math.min(REPEAT_AFTER.toNanos(), endNanos - System.nanoTime());
                    if (!news.tryAcquire(waitNanos, TimeUnit.NANOSECONDS)) {
                        holders = database.with(handle -> {
                            send(handle);
                            return Listener.leaseHolders(handle);
                        });
                    }
                }
            } catch (DatabaseFailure _) {
                // The announcement went out with the commit.
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            }
        }

        @Override
        public void close() {
            awaited.remove(id);
        }
    }
}
