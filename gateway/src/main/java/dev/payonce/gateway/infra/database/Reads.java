package dev.payonce.gateway.infra.database;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Answers the {@link Lookup}s that are waiting, of whatever kind, in one round trip. */
final class Reads {
    /** One caller's key, and the rows that were found for it. */
    record Question<V>(Bulk.Encoded row, Object key, Row.Reader<?> keyOf, Row.Reader<V> value, List<V> found) {
        Call<Question<?>, Boolean> call() {
            return new Call<>(this, row.merchant(), key);
        }

        private void take(Row result) throws SQLException {
            found.add(value.read(result));
        }
    }

    private record Askers(Row.Reader<?> keyOf, Map<Object, List<Call<Question<?>, Boolean>>> byKey) {}

    private Reads() {}

    static void answer(Database database, List<Call<Question<?>, Boolean>> calls) {
        var trip = new RoundTrip(database);
        var askers = new HashMap<Bulk<?>, Askers>();
        for (Call<Question<?>, Boolean> call : calls) {
            Question<?> question = call.input();
            askers.computeIfAbsent(question.row().statement(), _ -> new Askers(question.keyOf(), new HashMap<>()))
                    .byKey()
                    .computeIfAbsent(question.key(), _ -> {
                        trip.add(question.row());
                        return new ArrayList<>(1);
                    })
                    .add(call);
        }
        try (Connection connection = database.pooled();
                PreparedStatement statement = trip.prepare(connection, "")) {
            // The driver reads every result here, so a failure of the server's comes before any row is handed out.
            statement.execute();
            for (Bulk<?> query : trip.statements()) {
                handOut(statement.getResultSet(), requireNonNull(askers.get(query)));
                statement.getMoreResults();
            }
        } catch (SQLException e) {
            throw new DatabaseFailure(e);
        }
        calls.forEach(call -> call.output().complete(true));
    }

    /** A row that cannot be read fails only those who asked for it. */
    private static void handOut(ResultSet results, Askers askers) throws SQLException {
        var row = new Row(results);
        while (results.next()) {
            for (Call<Question<?>, Boolean> call :
                    requireNonNull(askers.byKey().get(askers.keyOf().read(row)))) {
                try {
                    call.input().take(row);
                } catch (SQLException e) {
                    call.output().completeExceptionally(new DatabaseFailure(e));
                } catch (RuntimeException e) {
                    call.output().completeExceptionally(e);
                }
            }
        }
    }
}
