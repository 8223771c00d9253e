package dev.payonce.gateway.infra.database;

import dev.payonce.gateway.infra.value.Tokens;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the other nodes that something changed, with the commit that changed it. A node that cannot hear them polls. */
public final class Broadcasts implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Broadcasts.class);
    private static final Bulk<String> NOTIFY = Bulk.of(String.class)
            .text("message", message -> message)
            .sql("SELECT pg_notify('payonce', message) FROM :rows");

    private record Subscriber(Consumer<String> changed, Runnable missed) {}

    private final String node = Tokens.random(8);
    private final Map<String, Subscriber> subscribers = new ConcurrentHashMap<>();
    private final Database database;
    private final Invalidations invalidations;
    private final Thread watchdog;
    private volatile boolean failing;
    private volatile boolean closed;

    public Broadcasts(Database database) {
        this.database = database;
        invalidations = new Invalidations(database, node);
        watchdog = Thread.ofVirtual().name("broadcasts").start(this::keepListening);
    }

    /**
     * {@code changed} hears each key that another node announces. {@code missed} runs when some may have been lost: once
     * a second while this node does not hear, and when it hears again. Neither may block.
     */
    public void subscribe(String topic, Consumer<String> changed, Runnable missed) {
        subscribers.put(topic, new Subscriber(changed, missed));
    }

    public void announce(Change change, String topic, String key) {
        change.add(NOTIFY, node + " " + topic + " " + key);
    }

    /** Whether this node has lately proved that it hears the others. If not, it is as right, but asks the database more. */
    public boolean isHearing() {
        return invalidations.isHearing();
    }

    Invalidations invalidations() {
        return invalidations;
    }

    void deliver(String topic, String key) {
        Subscriber subscriber = subscribers.get(topic);
        if (subscriber != null) {
            subscriber.changed().accept(key);
        }
    }

    void wakeAll() {
        subscribers.values().forEach(subscriber -> subscriber.missed().run());
    }

    /** A connection can hang at any step. Interrupting its thread closes the socket, so that another can be made. */
    private void keepListening() {
        while (!closed) {
            var listener = new Listener(node, invalidations, this);
            Thread thread = Thread.ofVirtual().name("listener").start(() -> listen(listener));
            do {
                LockSupport.parkNanos(Listener.HEARTBEAT_EVERY.toNanos());
                if (!isHearing()) {
                    wakeAll();
                } else if (failing) {
                    failing = false;
                    LOG.info("Hearing from other nodes again");
                }
                if (closed || listener.isSilent()) {
                    thread.interrupt();
                }
            } while (!closed && thread.isAlive());
            thread.interrupt();
            Threads.join(thread);
        }
    }

    private void listen(Listener listener) {
        try (Connection connection = database.dedicated()) {
            try {
                listener.listen(connection);
            } finally {
                // Before the session goes, since changes then stop waiting for this node.
                invalidations.endLease();
            }
        } catch (SQLException e) {
            if (!closed && !failing) {
                failing = true;
                LOG.warn(
                        "Not hearing from other nodes, so asking the database instead: {}",
                        listener.isSilent() ? "no heartbeat came back" : e.getMessage());
            }
        }
    }

    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(watchdog);
        Threads.join(watchdog);
    }
}
