package dev.payonce.gateway.infra.database;

import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.infra.database.Batcher.Call;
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
    /** A key's row, how to tell a result's key, and what takes each result that has this one. */
    record Question(Bulk.Encoded row, Object key, Row.Reader<?> keyOf, Row.Reader<?> taker) {}

    private record Askers(Row.Reader<?> keyOf, Map<Object, List<Row.Reader<?>>> byKey) {}

    private Reads() {}

    static void answer(Database database, List<Call<Question, Boolean>> calls) {
        var trip = new RoundTrip();
        var askers = new HashMap<Bulk<?>, Askers>();
        for (Call<Question, Boolean> call : calls) {
            Question question = call.input();
            askers.computeIfAbsent(question.row().statement(), _ -> new Askers(question.keyOf(), new HashMap<>()))
                    .byKey()
                    .computeIfAbsent(question.key(), _ -> {
                        trip.add(question.row());
                        return new ArrayList<>(1);
                    })
                    .add(question.taker());
        }

        try (Connection connection = database.pooled();
                PreparedStatement statement = trip.prepare(connection, "")) {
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

    private static void handOut(ResultSet results, Askers askers) throws SQLException {
        var row = new Row(results);
        while (results.next()) {
            for (Row.Reader<?> taker :
                    requireNonNull(askers.byKey().get(askers.keyOf().read(row)))) {
                taker.read(row);
            }
        }
    }
}
