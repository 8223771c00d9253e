package dev.payonce.gateway.infra.database;

import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.infra.database.Batcher.Call;
import dev.payonce.gateway.infra.database.Change.Guard;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/**
 * Commits changes durably, many to a transaction. A batch takes two round trips: the guards, then the winners' rows
 * with the commit. A change that the database refuses fails alone.
 */
public final class Commits implements AutoCloseable {
    private static final Duration LINGER = Duration.ofMillis(200);

    private final Database database;
    private final Batcher<Change, Boolean> afterthoughts;
    private final Batcher<Change, Boolean> batcher;

    private volatile CompletableFuture<Boolean> lastSoon = CompletableFuture.completedFuture(true);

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
        return batcher.call(change);
    }

    /** As {@link #commit}, for a round of {@link OptimisticRetry}: {@code result} if the change won. */
    public <T> Optional<T> commit(Change change, T result) {
        return commit(change) ? Optional.of(result) : Optional.empty();
    }

    /** As {@link #commit}, without waiting. */
    public CompletableFuture<Boolean> submit(Change change) {
        return batcher.submit(change);
    }

    /**
     * Commits a change that nobody waits for and that a crash may lose. These gather for a moment, in transactions of
     * their own, so they neither cost a commit each nor lengthen one that a caller is waiting for.
     */
    public void soon(Change change) {
        lastSoon = afterthoughts.submit(change);
    }

    /** Whether what was last given to {@link #soon} has been committed, or has failed. */
    public boolean isCaughtUp() {
        return lastSoon.isDone();
    }

    private void commitAll(List<Call<Change, Boolean>> waiting) {
        commitAll(waiting, new HashSet<>());
    }

    /** {@code exhausted} gathers what the batch's losers drew on. */
    private void commitAll(List<Call<Change, Boolean>> waiting, Set<Object> exhausted) {
        var calls = new ArrayList<Call<Change, Boolean>>();
        for (Call<Change, Boolean> call : waiting) {
            if (Collections.disjoint(exhausted, call.input().drawnOn())) {
                calls.add(call);
            } else {
                call.output().complete(false);
            }
        }
        if (calls.isEmpty()) {
            return;
        }
        Set<Change> won;
        try {
            won = transact(calls.stream().map(Call::input).toList());
        } catch (SQLException e) {
            var failure = new DatabaseFailure(e);
            if (calls.size() > 1 && failure.rolledBack()) {
                split(calls, failure).forEach(part -> commitAll(part, exhausted));
            } else if (failure.lostGuard()) {
                exhausted.addAll(calls.getFirst().input().drawnOn());
                calls.getFirst().output().complete(false);
            } else {
                calls.forEach(call -> call.output().completeExceptionally(failure));
            }
            return;
        }
        for (Call<Change, Boolean> call : calls) {
            boolean committed = won.contains(call.input());
            if (committed) {
                call.input().committed();
            }
            call.output().complete(committed);
        }
    }

    /** A lost guard is most likely that of a change that draws on something, so the others go first, and together. */
    private static List<List<Call<Change, Boolean>>> split(List<Call<Change, Boolean>> calls, DatabaseFailure failure) {
        var drawing = calls.stream()
                .collect(Collectors.groupingBy(
                        call -> !call.input().drawnOn().isEmpty(), TreeMap::new, Collectors.toList()));
        int half = calls.size() / 2;
        return failure.lostGuard() && drawing.size() == 2
                ? List.copyOf(drawing.values())
                : List.of(calls.subList(0, half), calls.subList(half, calls.size()));
    }

    private Set<Change> transact(List<Change> changes) throws SQLException {
        // The pool rolls back whatever is left open.
        try (Connection connection = database.pooled()) {
            connection.setAutoCommit(false);
            Set<Change> won = contend(connection, changes);
            var writes = new RoundTrip();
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

    private static Set<Change> contend(Connection connection, List<Change> changes) throws SQLException {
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
        var guards = new RoundTrip();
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
