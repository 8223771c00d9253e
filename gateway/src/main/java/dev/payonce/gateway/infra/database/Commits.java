package dev.payonce.gateway.infra.database;

import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.infra.database.Change.Guard;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/**
 * Commits changes durably, many to a transaction. A batch takes two round trips: the guards, then the winners' rows
 * with the commit. A change that the database refuses, or whose row is locked, fails alone.
 */
public final class Commits implements AutoCloseable {
    private static final Duration LINGER = Duration.ofMillis(200);

    private final Database database;
    private final Batcher<Change, Boolean> afterthoughts;
    private final Batcher<Change, Boolean> batcher;

    private final AtomicInteger unfinishedSoon = new AtomicInteger();
    private volatile Consumer<DatabaseFailure> onOutage = _ -> {};

    public Commits(Database database) {
        this.database = database;
        batcher = database.batcher("commits", Duration.ZERO, this::commitAll);
        afterthoughts = database.batcher("afterthoughts", LINGER, this::commitAll);
    }

    /**
     * Returns true once the change is durable, or false if it lost its guard, in which case nothing was written. A
     * constraint whose name starts with {@code guard_} guards every change that touches its table.
     *
     * @throws DatabaseFailure if it was refused, or if it is not known whether it was committed
     */
    public boolean commit(Change change) {
        try {
            return batcher.call(change.call());
        } catch (DatabaseFailure e) {
            return lost(e);
        }
    }

    /** As {@link #commit}, for a round of {@link OptimisticRetry}: {@code result} if the change won. */
    public <T> Optional<T> commit(Change change, T result) {
        return commit(change) ? Optional.of(result) : Optional.empty();
    }

    /** As {@link #commit}, without waiting. */
    public CompletableFuture<Boolean> submit(Change change) {
        return batcher.submit(change.call()).exceptionally(Commits::lost);
    }

    private static boolean lost(Throwable failure) {
        if (failure instanceof DatabaseFailure refused && refused.lostGuard()) {
            return false;
        }
        throw (RuntimeException) failure;
    }

    /**
     * Commits a change that nobody waits for and that a crash may lose. These gather for a moment, in transactions of
     * their own, so they neither cost a commit each nor lengthen one that a caller is waiting for.
     */
    public void soon(Change change) {
        unfinishedSoon.incrementAndGet();
        var _ = afterthoughts.submit(change.call()).whenComplete((_, _) -> unfinishedSoon.decrementAndGet());
    }

    /** Whether all that was given to {@link #soon} has been committed, or has failed. */
    public boolean isCaughtUp() {
        return unfinishedSoon.get() == 0;
    }

    /** {@code listener} hears of each commit that fails for a cause that is no merchant's, such as a full disk. */
    void onOutage(Consumer<DatabaseFailure> listener) {
        onOutage = listener;
    }

    private void commitAll(List<Call<Change, Boolean>> calls) {
        Set<Change> won;
        try {
            won = transact(calls.stream().map(Call::input).toList());
        } catch (SQLException e) {
            var failure = new DatabaseFailure(e);
            if (failure.outage()) {
                onOutage.accept(failure);
            }
            throw failure;
        }
        for (Call<Change, Boolean> call : calls) {
            boolean committed = won.contains(call.input());
            if (committed) {
                call.input().committed();
            }
            call.output().complete(committed);
        }
    }

    private Set<Change> transact(List<Change> changes) throws SQLException {
        // The pool rolls back whatever is left open.
        try (Connection connection = database.pooled()) {
            connection.setAutoCommit(false);
            Set<Change> won = contend(connection, changes);
            var writes = new RoundTrip(database);
            changes.stream()
                    .filter(won::contains)
                    .forEach(change -> change.writes().forEach(writes::add));
            try (PreparedStatement statement = writes.prepare(connection, "COMMIT")) {
                statement.execute();
                requireNoWarning(statement);
            }
            return won;
        }
    }

    /** A commit whose wait for the standby is cancelled succeeds with only a warning, though a failover would lose it. */
    private static void requireNoWarning(PreparedStatement commit) throws SQLException {
        for (SQLWarning warning = commit.getWarnings(); warning != null; warning = warning.getNextWarning()) {
            if ("01000".equals(warning.getSQLState())) {
                throw new SQLException("the commit may not be durable: " + warning.getMessage());
            }
        }
    }

    private Set<Change> contend(Connection connection, List<Change> changes) throws SQLException {
        var won = new HashSet<Change>();
        // Sorted, so that nodes lock rows in one order. Of two changes to one row, the later has already lost.
        var contenders = new TreeMap<String, Change>();
        for (Change change : changes) {
            Guard guard = change.guard();
            if (guard == null) {
                won.add(change);
            } else {
                contenders.putIfAbsent(guard.key() + guard.write().statement().sql(), change);
            }
        }
        if (contenders.isEmpty()) {
            return won;
        }
        var guards = new RoundTrip(database);
        contenders
                .values()
                .forEach(change -> guards.add(requireNonNull(change.guard()).write()));
        try (PreparedStatement statement = guards.prepare(connection, "")) {
            statement.execute();
            for (Bulk<?> guard : guards.statements()) {
                ResultSet written = statement.getResultSet();
                while (written.next()) {
                    won.add(requireNonNull(
                            contenders.get(written.getString(1) + " " + written.getString(2) + guard.sql())));
                }
                statement.getMoreResults();
            }
        }
        return won;
    }

    @Override
    public void close() {
        batcher.close();
        afterthoughts.close();
    }
}
