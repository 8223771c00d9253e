package dev.payonce.gateway.infra.database;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.infra.limit.Deadline;
import dev.payonce.gateway.infra.value.Timers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Lets callers wait for a record to change, on whichever node it does, without holding a connection or polling.
 *
 * @param <K> a record's id, which is unique as it prints
 * @param <S> an immutable reading of a record
 */
public class Watchers<K, S> implements AutoCloseable {
    private final Map<String, List<Watch<S>>> watches = new ConcurrentHashMap<>();
    private final Broadcasts broadcasts;
    private final String topic;
    private final Function<K, S> read;
    private final ToIntFunction<S> version;
    private volatile boolean closed;

    public Watchers(Broadcasts broadcasts, String topic, Function<K, S> read, ToIntFunction<S> version) {
        this.broadcasts = broadcasts;
        this.topic = topic;
        this.read = read;
        this.version = version;
        broadcasts.subscribe(topic, key -> wake(key, null), this::wakeAll);
    }

    /** Open a watch before reading the record, so that no change can fall between the two. */
    public Watch<S> open(K id) {
        var watch = new Watch<>(this, id.toString(), () -> read.apply(id));
        watches.compute(watch.key, (_, others) -> {
            List<Watch<S>> all = requireNonNullElse(others, new CopyOnWriteArrayList<>());
            all.add(watch);
            return all;
        });
        return watch;
    }

    /** The record once it is {@code done}, or as it stands after {@code limit}. */
    public S await(K id, Predicate<S> done, Duration limit) {
        try (Watch<S> watch = open(id)) {
            return watch.until(read.apply(id), done, limit);
        }
    }

    /** Wakes the record's watchers once the change is committed. */
    public void tell(Change change, K id, S after) {
        broadcasts.announce(change, topic, id.toString());
        tellHere(change, id, after);
    }

    /** As {@link #tell}, on this node only. */
    public void tellHere(Change change, K id, S after) {
        change.afterCommit(() -> wake(id.toString(), after));
    }

    private void wake(String key, @Nullable S latest) {
        watches.getOrDefault(key, List.of()).forEach(watch -> watch.wake(latest));
    }

    private void wakeAll() {
        watches.keySet().forEach(key -> wake(key, null));
    }

    /** Answers everyone who is waiting with what is known now. */
    @Override
    public void close() {
        closed = true;
        wakeAll();
    }

    /** One caller's interest in one record. */
    public static final class Watch<S> implements AutoCloseable {
        private final Watchers<?, S> owner;
        private final Supplier<S> read;
        private final String key;
        private final Semaphore news = new Semaphore(0);
        private final AtomicBoolean changedElsewhere = new AtomicBoolean();
        private volatile @Nullable S committedHere;

        private Watch(Watchers<?, S> owner, String key, Supplier<S> read) {
            this.owner = owner;
            this.key = key;
            this.read = read;
        }

        /** Whether this node has changed the record since the watch was opened. */
        public boolean changedHere() {
            return committedHere != null;
        }

        /** Never fails: if the database does, what is already known is still true. */
        public S until(S known, Predicate<S> done, Duration limit) {
            if (done.test(known)) {
                return known;
            }
            var late = new AtomicBoolean();
            S state = known;
            try (var _ = Timers.after(Deadline.within(limit), () -> {
                late.set(true);
                news.release();
            })) {
                while (!done.test(state) && !owner.closed && !late.get()) {
                    news.acquire();
                    S latest = changedElsewhere.getAndSet(false) ? read.get() : committedHere;
                    if (latest != null && owner.version.applyAsInt(latest) > owner.version.applyAsInt(state)) {
                        state = latest;
                    }
                }
            } catch (DatabaseFailure _) {
                return state;
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            }
            return state;
        }

        private void wake(@Nullable S latest) {
            if (latest == null) {
                changedElsewhere.set(true);
            } else {
                committedHere = latest;
            }
            news.release();
        }

        @Override
        public void close() {
            owner.watches.computeIfPresent(key, (_, all) -> all.remove(this) && all.isEmpty() ? null : all);
        }
    }
}
