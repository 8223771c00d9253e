package dev.payonce.gateway.payment;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.database.Broadcasts;
import dev.payonce.gateway.database.Change;
import dev.payonce.gateway.database.DatabaseFailure;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Lets callers wait for a payment to change, on whichever node it does, without holding a connection or polling. */
public final class Watches implements AutoCloseable {
    private static final String TOPIC = "payment";

    private final Map<String, List<Watch>> watches = new ConcurrentHashMap<>();
    private final PaymentTable table;
    private final Broadcasts broadcasts;
    private volatile boolean closed;

    public Watches(PaymentTable table, Broadcasts broadcasts) {
        this.table = table;
        this.broadcasts = broadcasts;
        broadcasts.subscribe(TOPIC, key -> wake(key, null), this::wakeAll);
    }

    /** Open a watch before reading the payment, so that no change can fall between the two. */
    public Watch open(PaymentId id) {
        var watch = new Watch(id);
        watches.compute(watch.key, (_, others) -> {
            List<Watch> all = requireNonNullElse(others, new CopyOnWriteArrayList<>());
            all.add(watch);
            return all;
        });
        return watch;
    }

    /** The payment once it is {@code done}, or as it stands after {@code limit}. */
    public Payment await(PaymentId id, Predicate<Payment> done, Duration limit) {
        try (Watch watch = open(id)) {
            return watch.until(table.get(id), done, limit);
        }
    }

    void tell(Change change, Payment after) {
        String key = after.id().toString();
        broadcasts.announce(change, TOPIC, key);
        change.afterCommit(() -> wake(key, after));
    }

    private void wake(String key, @Nullable Payment latest) {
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

    /** One caller's interest in one payment. */
    public final class Watch implements AutoCloseable {
        private final PaymentId id;
        private final String key;
        private final Semaphore news = new Semaphore(0);
        private final AtomicBoolean changedElsewhere = new AtomicBoolean();
        private volatile @Nullable Payment committedHere;

        private Watch(PaymentId id) {
            this.id = id;
            key = id.toString();
        }

        /** Never fails: if the database does, what is already known is still true. */
        public Payment until(Payment known, Predicate<Payment> done, Duration limit) {
            long deadline = System.nanoTime() + limit.toNanos();
            Payment payment = known;
            try {
                while (!done.test(payment)
                        && !closed
                        && news.tryAcquire(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
                    Payment latest = changedElsewhere.getAndSet(false) ? table.get(id) : committedHere;
                    if (latest != null && latest.version() > payment.version()) {
                        payment = latest;
                    }
                }
            } catch (DatabaseFailure _) {
                return payment;
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            }
            return payment;
        }

        private void wake(@Nullable Payment latest) {
            if (latest == null) {
                changedElsewhere.set(true);
            } else {
                committedHere = latest;
            }
            news.release();
        }

        @Override
        public void close() {
            watches.computeIfPresent(key, (_, all) -> all.remove(this) && all.isEmpty() ? null : all);
        }
    }
}
