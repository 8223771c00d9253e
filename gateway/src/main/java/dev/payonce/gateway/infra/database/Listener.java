package dev.payonce.gateway.infra.database;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;

/**
 * One connection that listens, and proves that it hears by notifying itself. PostgreSQL delivers notifications in the
 * order of their commits. A message reads {@code SENDER TOPIC KEY}.
 */
final class Listener {
    static final String NOTIFY = "SELECT pg_notify('payonce', ?)";
    static final Duration HEARTBEAT_EVERY = Duration.ofSeconds(1);
    /** After this, the node and the server each give the connection up. */
    static final Duration LONGEST_SILENCE = Duration.ofSeconds(5);

    private static final String SESSION = """
            SET idle_session_timeout = %1$d; SET statement_timeout = %1$d; SET synchronous_commit = off;
            LISTEN payonce""".formatted(LONGEST_SILENCE.toMillis());
    private static final String NAME = Database.APPLICATION + " listener ";
    private static final String HEARTBEAT = "heartbeat";
    private static final String ACKNOWLEDGEMENT = "ack";

    private final String node;
    private final Invalidations invalidations;
    private final Broadcasts broadcasts;
    private volatile long aliveNanos = System.nanoTime();

    Listener(String node, Invalidations invalidations, Broadcasts broadcasts) {
        this.node = node;
        this.invalidations = invalidations;
        this.broadcasts = broadcasts;
    }

    /** The nodes that may hold a lease. Renewing one takes a statement, so a session that has been idle holds none. */
    static List<String> leaseHolders(Handle handle) {
        return handle.select("""
                        SELECT application_name FROM pg_stat_activity
                        WHERE datname = current_database() AND starts_with(application_name, ?)
                          AND (state_change < now() - ? * interval '1 ms') IS NOT TRUE""", NAME, Invalidations.LEASE.toMillis())
                .mapTo(String.class)
                .map(name -> name.substring(NAME.length()))
                .list();
    }

    boolean isSilent() {
        return System.nanoTime() - aliveNanos > LONGEST_SILENCE.toNanos();
    }

    /** Listens until the connection fails, or the thread is interrupted. */
    void listen(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(SESSION);
            invalidations.resumeAt(heartbeat(connection));
            // From here on changes wait for this node, so it is named only once it has shown that it hears.
            statement.execute("SET application_name = '" + NAME + node + "'");
        }
        broadcasts.wakeAll();
        while (!Thread.currentThread().isInterrupted()) {
            long sentNanos = System.nanoTime();
            invalidations.renewLease(sentNanos, heartbeat(connection));
            long nextNanos = sentNanos + HEARTBEAT_EVERY.toNanos();
            while (nextNanos - System.nanoTime() > 0) {
                receive(connection, Duration.ofNanos(nextNanos - System.nanoTime()));
            }
        }
    }

    /** Returns a version whose changes have all been heard, if they came after {@code LISTEN}. */
    private String heartbeat(Connection connection) throws SQLException {
        String version;
        try (PreparedStatement beat = connection.prepareStatement(NOTIFY + ", (" + Invalidations.VERSION + ")")) {
            beat.setString(1, node + " " + HEARTBEAT + " -");
            try (ResultSet row = beat.executeQuery()) {
                row.next();
                version = row.getString(2);
            }
        }
        boolean back = false;
        while (!back) {
            back = receive(connection, HEARTBEAT_EVERY);
        }
        aliveNanos = System.nanoTime();
        return version;
    }

    /** Hands on the messages that have come, waiting for one if need be. True if this node's heartbeat is among them. */
    private boolean receive(Connection connection, Duration wait) throws SQLException {
        boolean heartbeat = false;
        // To the driver, no time at all means for ever.
        int waitMs = (int) Math.max(1, wait.toMillis());
        for (PGNotification heard : connection.unwrap(PGConnection.class).getNotifications(waitMs)) {
            String[] parts = heard.getParameter().split(" ", 3);
            if (parts.length < 3) {
                continue;
            }
            if (parts[0].equals(node)) {
                heartbeat |= parts[1].equals(HEARTBEAT);
            } else if (parts[1].equals(ACKNOWLEDGEMENT)) {
                invalidations.acknowledged(parts[2], parts[0]);
            } else if (invalidations.apply(parts[0], parts[1], parts[2])) {
                acknowledge(connection, parts[0]);
            } else {
                broadcasts.deliver(parts[1], parts[2]);
            }
        }
        return heartbeat;
    }

    private void acknowledge(Connection connection, String id) throws SQLException {
        try (PreparedStatement answer = connection.prepareStatement(NOTIFY)) {
            answer.setString(1, node + " " + ACKNOWLEDGEMENT + " " + id);
            answer.execute();
        }
    }
}
