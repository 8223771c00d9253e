package dev.payonce.gateway.infra.database;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.Names;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * One SQL statement over any number of rows. In the text, {@code :rows} stands for a table {@code r} with the declared
 * columns, which are sent as arrays.
 */
public final class Bulk<R> {
    private record Column<R>(String name, String type, Function<R, @Nullable Object> value) {}

    /** One row, ready to be sent. */
    @SuppressWarnings("ArrayRecordComponent")
    record Encoded(Bulk<?> statement, @Nullable String[] values) {
        /** Empty if the statement does not start with a merchant's id. */
        String merchant() {
            return statement.byMerchant ? requireNonNullElse(values[0], "") : "";
        }
    }

    private static final Pattern SAME_MERCHANT = Pattern.compile("\\b((?:\\w+\\.)?merchant_id) = (\\w+\\.merchant_id)");
    private static final AtomicInteger DECLARED = new AtomicInteger();

    private final int rank;
    private final String template;
    private final String sql;
    private final List<Column<R>> columns;
    private final boolean byMerchant;

    private Bulk(int rank, String template, List<Column<R>> columns) {
        this.rank = rank;
        this.template = template;
        this.columns = columns;
        sql = template.replace(":rows", unnest(columns));
        byMerchant = columns.getFirst().name().equals("merchant_id");
    }

    private static <R> String unnest(List<Column<R>> columns) {
        return "unnest(" + join(columns, column -> "?::" + column.type() + "[]") + ") r(" + join(columns, Column::name)
                + ")";
    }

    private static <R> String join(List<Column<R>> columns, Function<Column<R>, String> part) {
        return columns.stream().map(part).collect(Collectors.joining(", "));
    }

    public static <R> Columns<R> of(Class<R> unusedRowType) {
        return new Columns<>(List.of());
    }

    /** The columns of {@code :rows}. Immutable, so statements can share the ones they start with. */
    public static final class Columns<R> {
        private final List<Column<R>> columns;

        private Columns(List<Column<R>> columns) {
            this.columns = columns;
        }

        /** A column whose values print as PostgreSQL reads {@code type}. */
        public Columns<R> with(String name, String type, Function<R, @Nullable Object> value) {
            var more = new ArrayList<>(columns);
            more.add(new Column<>(name, type, value));
            return new Columns<>(List.copyOf(more));
        }

        public Columns<R> text(String name, Function<R, @Nullable Object> value) {
            return with(name, "text", value);
        }

        public Columns<R> bigint(String name, Function<R, @Nullable Object> value) {
            return with(name, "bigint", value);
        }

        public Columns<R> time(String name, Function<R, @Nullable Object> value) {
            return with(name, "timestamptz", value);
        }

        public Bulk<R> sql(String sql) {
            return new Bulk<>(DECLARED.getAndIncrement(), sql, columns);
        }

        public Bulk<R> insertInto(String table) {
            return insertInto(table, "");
        }

        public Bulk<R> insertInto(String table, String ending) {
            return sql("INSERT INTO " + table + " (" + join(columns, Column::name) + ") SELECT * FROM :rows " + ending);
        }
    }

    /** The same statement, run after all the usual ones of its transaction. It is for rows that commits contend for. */
    public Bulk<R> runLast() {
        return new Bulk<>(Integer.MAX_VALUE, template, columns);
    }

    /** Runs it by itself in the caller's transaction, for more rows than a shared commit should carry. */
    public <T> List<T> query(Handle handle, List<R> rows, Row.Reader<T> reader) {
        try (PreparedStatement statement = handle.getConnection().prepareStatement(sql)) {
            bind(statement, 1, rows.stream().map(row -> encode(row).values()).toList());
            var read = new ArrayList<T>();
            for (ResultSet results = statement.executeQuery(); results.next(); ) {
                read.add(reader.read(new Row(results)));
            }
            return read;
        } catch (SQLException e) {
            throw new DatabaseFailure(e);
        }
    }

    int rank() {
        return rank;
    }

    String sql() {
        return sql;
    }

    /**
     * As {@link #sql}, but if the rows are all one merchant's, its id is spelled out wherever two are compared. Citus asks
     * every worker unless each table is held to one constant.
     */
    String routedSql(List<@Nullable String[]> rows) {
        String merchant = rows.getFirst()[0];
        if (!byMerchant || columns.size() == 1 || rows.stream().anyMatch(row -> !Objects.equals(row[0], merchant))) {
            return sql;
        }
        long id = Long.parseLong(requireNonNull(merchant));
        String others = unnest(columns.subList(1, columns.size()));
        return SAME_MERCHANT
                .matcher(template)
                .replaceAll("($1 = " + id + " AND $2 = " + id + ")")
                .replace(":rows", "(SELECT (?::bigint[])[1] AS merchant_id, * FROM " + others + ") r");
    }

    Encoded encode(R row) {
        @Nullable String[] values = new @Nullable String[columns.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = switch (columns.get(i).value().apply(row)) {
                case null -> null;
                case Enum<?> constant -> Names.of(constant);
                case Map<?, ?> map -> map.isEmpty() ? null : Json.write(map);
                // PostgreSQL's text cannot hold NUL, and junk from a provider must not stop its own recording.
                case Object value -> value.toString().replace('\0', '\uFFFD');
            };
        }
        return new Encoded(this, values);
    }

    /** Binds one array a column, starting at {@code parameter}, and returns the next free parameter. */
    int bind(PreparedStatement statement, int parameter, List<@Nullable String[]> rows) throws SQLException {
        for (int column = 0; column < columns.size(); column++) {
            @Nullable String[] values = new @Nullable String[rows.size()];
            for (int row = 0; row < values.length; row++) {
                values[row] = rows.get(row)[column];
            }
            statement.setObject(parameter + column, values);
        }
        return parameter + columns.size();
    }
}
