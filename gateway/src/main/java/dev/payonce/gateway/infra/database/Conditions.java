package dev.payonce.gateway.infra.database;

import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Page;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/** The filters of a list. One that has no value stays out of the statement, so each set gets a plan of its own. */
public final class Conditions {
    private final List<String> conditions = new ArrayList<>(List.of("true"));
    private final List<Object> values = new ArrayList<>();

    /** {@code condition} has one {@code ?}. */
    public Conditions and(String condition, @Nullable Object value) {
        if (value != null) {
            conditions.add(condition);
            values.add(value instanceof Enum<?> constant ? Names.of(constant) : value);
        }
        return this;
    }

    /** Newest first, by a {@code column} that counts the rows, starting below {@code before}. */
    public <T> Page<T> newest(
            Database database, String select, String column, long before, int limit, Row.Reader<T> reader) {
        String label = column.substring(column.indexOf('.') + 1);
        and(column + " < ?", before);
        List<Map.Entry<Long, T>> rows =
                database.with(handle -> select(handle, select, "ORDER BY " + column + " DESC", limit + 1)
                        .map(Row.mapper(row -> Map.entry(row.number(label), reader.read(row))))
                        .list());
        return Page.of(rows, limit, row -> row.getKey().toString()).map(Map.Entry::getValue);
    }

    public Query select(Handle handle, String select, String order, int limit) {
        return handle.select(
                select + " WHERE " + String.join(" AND ", conditions) + " " + order + " LIMIT ?",
                Stream.concat(values.stream(), Stream.of(limit)).toArray());
    }
}
