package dev.payonce.gateway.infra.database;

import java.sql.SQLException;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** The database did not do what was asked, or did not say whether it had. */
public final class DatabaseFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public DatabaseFailure(SQLException cause) {
        super("Database: " + cause.getMessage(), cause);
    }

    DatabaseFailure(String message) {
        super("Database: " + message);
    }

    /** Jdbi's message lists the bound values, so only its cause is kept. */
    static RuntimeException of(JdbiException e) {
        return e.getCause() instanceof SQLException cause ? new DatabaseFailure(cause) : e;
    }

    /** Whether this unique key stopped the write. */
    public boolean violated(String uniqueKey) {
        return stoppedBy(uniqueKey);
    }

    /** Whether a constraint whose name starts with {@code guard_} stopped the write. */
    boolean lostGuard() {
        return stoppedBy("guard_");
    }

    // Citus passes a constraint's name on only in the message, with a shard's number after it, and calls a violation
    // by rows that it copied to a worker an internal error. No value is in such a message.
    private boolean stoppedBy(String constraint) {
        ServerErrorMessage error = serverError();
        return error != null
                && hasState("23...|XX000")
                && String.valueOf(error.getMessage()).contains(constraint);
    }

    /**
     * Whether the server refused a statement and rolled back, as opposed to going silent or away. Citus has only words for
     * a worker that went away during the commit.
     */
    boolean rolledBack() {
        return serverError() != null
                && (!hasState("(08|57P).*") || workerAway())
                && !saysFirst("could not commit transaction");
    }

    /** Whether the server found fault with the statement, as opposed to timing out on it. */
    boolean refused() {
        return serverError() != null && !hasState("(08|55|57).*") && !locked();
    }

    /** Whether another transaction holds a lock that the statement needs. */
    public boolean locked() {
        return hasState("55P03|40P01");
    }

    /** Whether the server ended the statement for taking too long. */
    public boolean timedOut() {
        return hasState("57014");
    }

    /** Whether the server can take nobody's writes: its disk is full or broken, it is read-only, or it denies this user. */
    boolean outage() {
        return hasState("53100|58...|25006|42501") && !isFromWorker();
    }

    /** Whether Citus gave up on a statement because it could not reach a worker. */
    boolean workerAway() {
        return saysFirst("connection to the remote node") || (hasState("57P.*") && isFromWorker());
    }

    private boolean isFromWorker() {
        ServerErrorMessage error = serverError();
        return error != null && String.valueOf(error.getWhere()).contains("while executing command on ");
    }

    private boolean hasState(String pattern) {
        ServerErrorMessage error = serverError();
        return error != null && String.valueOf(error.getSQLState()).matches(pattern);
    }

    private boolean saysFirst(String words) {
        ServerErrorMessage error = serverError();
        return error != null && String.valueOf(error.getMessage()).startsWith(words);
    }

    private @Nullable ServerErrorMessage serverError() {
        return getCause() instanceof PSQLException e ? e.getServerErrorMessage() : null;
    }
}
