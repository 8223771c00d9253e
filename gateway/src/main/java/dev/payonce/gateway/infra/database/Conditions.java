package dev.payonce.gateway.infra.database;

import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Page;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** The filters of a list. One that has no value stays out of the statement, so each set gets a plan of its own. */
public final class Conditions {
    private final List<String> conditions = new ArrayList<>(List.of("true"));
    private final List<Object> values = new ArrayList<>();

    /** The rows of one merchant. */
    public static Conditions of(MerchantId merchant) {
        return new Conditions().and("merchant_id = ?", merchant);
    }

    /** {@code condition} has one {@code ?}. */
    public Conditions and(String condition, @Nullable Object value) {
        if (value != null) {
            conditions.add(condition);
            values.add(value);
        }
        return this;
    }

    /** Newest first, by a {@code column} that counts the rows, starting below {@code before}. */
    public <T> Page<T> newest(
            Database database, String select, String column, long before, int limit, Row.Reader<T> reader) {
        String label = column.substring(column.indexOf('.') + 1);
        and(column + " < ?", before);
        return select(database, select, "ORDER BY " + column + " DESC")
                .page(
                        limit,
                        row -> Map.entry(row.number(label), reader.read(row)),
                        row -> row.getKey().toString())
                .map(Map.Entry::getValue);
    }

    public Select select(Database database, String select, String order) {
        return database.select(sql(select, order), values.toArray());
    }

    public Select select(Handle handle, String select, String order) {
        return Select.on(handle, sql(select, order), values.toArray());
    }

    private String sql(String select, String order) {
        return select + " WHERE " + String.join(" AND ", conditions) + " " + order;
    }
}
