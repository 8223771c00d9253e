package dev.payonce.gateway.database;

import dev.payonce.gateway.value.Tokens;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the other nodes that something changed, with the commit that changed it. */
public final class Broadcasts implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Broadcasts.class);
    private static final Duration PING_EVERY = Duration.ofSeconds(5);
    private static final Bulk<String> NOTIFY = Bulk.of(String.class)
            .text("message", message -> message)
            .sql("SELECT pg_notify('payonce', message) FROM :rows");

    private record Subscriber(Consumer<String> changed, Runnable missed) {}

    private final String node = Tokens.random(8);
    private final Map<String, Subscriber> subscribers = new ConcurrentHashMap<>();
    private final Database database;
    private final Thread listener;
    private volatile boolean closed;

    public Broadcasts(Database database) {
        this.database = database;
        listener = Thread.ofVirtual().name("broadcasts").start(this::run);
    }

    /** {@code changed} hears each key that another node announces; {@code missed} runs when some may have been lost. */
    public void subscribe(String topic, Consumer<String> changed, Runnable missed) {
        subscribers.put(topic, new Subscriber(changed, missed));
    }

    public void announce(Change change, String topic, String key) {
        change.add(NOTIFY, node + " " + topic + " " + key);
    }

    void announce(Handle transaction, String topic, String key) {
        transaction.execute("SELECT pg_notify('payonce', ?)", node + " " + topic + " " + key);
    }

    private void run() {
        while (!closed) {
            try (Connection connection = database.dedicated();
                    Statement statement = connection.createStatement()) {
                statement.execute("LISTEN payonce");
                subscribers.values().forEach(subscriber -> subscriber.missed().run());
                listen(connection);
            } catch (SQLException e) {
                if (!closed) {
                    LOG.warn("Not hearing from other nodes: {}", e.getMessage());
                    LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
                }
            }
        }
    }

    private void listen(Connection connection) throws SQLException {
        PGConnection postgres = connection.unwrap(PGConnection.class);
        PGNotification[] heard;
        do {
            heard = postgres.getNotifications((int) PING_EVERY.toMillis());
            for (PGNotification notification : heard) {
                String[] parts = notification.getParameter().split(" ", 3);
                Subscriber subscriber = parts.length < 3 || parts[0].equals(node) ? null : subscribers.get(parts[1]);
                if (subscriber != null) {
                    subscriber.changed().accept(parts[2]);
                }
            }
        } while (!closed && (heard.length > 0 || connection.isValid((int) PING_EVERY.toSeconds())));
    }

    @Override
    public void close() {
        closed = true;
        listener.interrupt();
        Threads.join(listener);
    }
}
