package dev.payonce.gateway.infra.database;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jdbi.v3.core.HandleCallback;
import org.jspecify.annotations.Nullable;

/**
 * Configuration kept in memory. Every change goes through {@link #update}, after which no node gives the old value.
 * {@link Invalidations} says how. Absence is not remembered, so unknown keys cannot fill the memory.
 */
public final class Cache<V> {
    /** Reads a key's value, or null if it has none. What is unchanged of the {@code earlier} value may be used again. */
    @FunctionalInterface
    public interface Reloader<V> {
        @Nullable
        V load(String key, @Nullable V earlier);
    }

    /** It is in the map before its load begins, so a change that comes during the load finds it and marks it stale. */
    private static final class Entry<V> {
        final CompletableFuture<Boolean> loaded = new CompletableFuture<>();
        /** The configuration's version just before the load, if it was read then. */
        final @Nullable String version;
        /** Until it is loaded, this is the value of the entry before it. */
        volatile @Nullable V value;

        volatile boolean stale;

        Entry(@Nullable Entry<V> earlier, @Nullable String version) {
            this.value = earlier == null ? null : earlier.value;
            this.version = version;
        }

        /** With no {@code unheard} version, every change has been heard of. */
        boolean isCurrent(@Nullable String unheard) {
            return !stale && (unheard == null || unheard.equals(version));
        }
    }

    private final Map<String, Entry<V>> entries = new ConcurrentHashMap<>();
    private final Invalidations invalidations;
    private final Database database;
    private final String topic;
    private final Reloader<V> loader;

    public Cache(Database database, Broadcasts broadcasts, String topic, Function<String, @Nullable V> loader) {
        this(database, broadcasts, topic, (key, _) -> loader.apply(key));
    }

    public Cache(Database database, Broadcasts broadcasts, String topic, Reloader<V> loader) {
        this.database = database;
        this.topic = topic;
        this.loader = loader;
        invalidations = broadcasts.invalidations();
        invalidations.register(topic, this);
    }

    /** Throws {@link DatabaseFailure} rather than give a value that may have been changed. */
    public @Nullable V get(String key) {
        return current(key, invalidations.isHearing() ? null : invalidations.unheardVersion());
    }

    /**
     * As {@link #get}, for a caller who may know of a change before this node does. A value that is not {@code enough}
     * costs one shared read of the version, and is loaded again at most once for each version.
     */
    public @Nullable V get(String key, Predicate<V> enough) {
        V value = get(key);
        return value == null || enough.test(value) ? value : current(key, invalidations.unheardVersion());
    }

    /** Callers share one load of a key. No lock is held meanwhile, so a slow load delays no other key and no change. */
    private @Nullable V current(String key, @Nullable String unheard) {
        while (true) {
            Entry<V> entry = entries.get(key);
            if (entry != null && entry.isCurrent(unheard)) {
                if (!entry.loaded.isDone()) {
                    StallDetector.awaitOther(entry.loaded);
                }
                if (entry.loaded.join()) {
                    return entry.value;
                }
            } else {
                var next = new Entry<>(entry, unheard);
                if (entry == null ? entries.putIfAbsent(key, next) == null : entries.replace(key, entry, next)) {
                    return load(key, next);
                }
            }
        }
    }

    private @Nullable V load(String key, Entry<V> entry) {
        boolean succeeded = false;
        try {
            entry.value = loader.load(key, entry.value);
            succeeded = true;
            return entry.value;
        } finally {
            if (entry.value == null) {
                entries.remove(key, entry);
            } else if (!succeeded) {
                entry.stale = true;
            }
            entry.loaded.complete(succeeded);
        }
    }

    /** What this node has in memory now, and does not know to have changed. */
    public Map<String, V> loaded() {
        var values = new HashMap<String, V>();
        entries.forEach((key, entry) -> {
            V value = entry.value;
            if (value != null && !entry.stale) {
                values.put(key, value);
            }
        });
        return values;
    }

    /**
     * Runs {@code write} in a transaction of its own, and returns once every node will load the key afresh. Whatever it
     * changes, it must put on the record of changes, by which a node that hears no broadcasts learns of it.
     */
    public <T> T update(String key, HandleCallback<T, RuntimeException> write) {
        try (Invalidations.Announcement announcement = invalidations.announcement(topic, key)) {
            // The key is dropped when the transaction ends, which can be after a request has stopped waiting for it.
            T result = database.with(handle -> {
                try {
                    return handle.inTransaction(transaction -> {
                        announcement.send(transaction);
                        return write.withHandle(transaction);
                    });
                } finally {
                    invalidate(key);
                }
            });
            announcement.awaitOtherNodes();
            return result;
        }
    }

    void invalidate(String key) {
        Entry<V> entry = entries.get(key);
        if (entry != null) {
            entry.stale = true;
        }
    }

    void invalidateUnlessAt(String version) {
        entries.values().stream().filter(entry -> !entry.isCurrent(version)).forEach(entry -> entry.stale = true);
    }
}
