package dev.payonce.gateway.infra.database;

import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Page;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;
import org.jspecify.annotations.Nullable;

/**
 * A query with its values, which runs when its result is asked for. A {@link MerchantId} is sent as its number, and an
 * enum constant as its name.
 */
public final class Select {
    /** Where the query gets its connection. */
    interface Source {
        <T> T with(Function<Handle, T> work);
    }

    private final Source source;
    private final String sql;
    private final @Nullable Object[] values;

    Select(Source source, String sql, @Nullable Object[] values) {
        this.source = source;
        this.sql = sql;
        this.values = bindable(values);
    }

    /** On the caller's connection. {@link Database#select} takes one from the pool. */
    public static Select on(Handle handle, String sql, @Nullable Object... values) {
        var source = new Source() {
            @Override
            public <T> T with(Function<Handle, T> work) {
                return work.apply(handle);
            }
        };
        return new Select(source, sql, values);
    }

    public <T> List<T> list(Row.Reader<T> reader) {
        return run(query -> query.map(Row.mapper(reader)).list());
    }

    public <T> Optional<T> find(Row.Reader<T> reader) {
        return run(query -> query.map(Row.mapper(reader)).findOne());
    }

    public <T> T one(Row.Reader<T> reader) {
        return run(query -> query.map(Row.mapper(reader)).one());
    }

    /** The only column of the only row. */
    public <T> T value(Class<T> type) {
        return run(query -> query.mapTo(type).one());
    }

    /** Adds the {@code LIMIT}, which is one more than the page holds, to learn whether another page follows. */
    public <T> Page<T> page(int limit, Row.Reader<T> reader, Function<T, String> cursor) {
        return Page.of(limit(limit + 1).list(reader), limit, cursor);
    }

    public Select limit(int rows) {
        return new Select(
                source,
                sql + " LIMIT ?",
                Stream.concat(Arrays.stream(values), Stream.of(rows)).toArray());
    }

    private <T> T run(Function<Query, T> result) {
        return source.with(handle -> result.apply(handle.select(sql, values)));
    }

    static @Nullable Object[] bindable(@Nullable Object[] values) {
        @Nullable Object[] bindable = values.clone();
        for (int i = 0; i < values.length; i++) {
            if (values[i] instanceof MerchantId merchant) {
                bindable[i] = merchant.value();
            } else if (values[i] instanceof Enum<?> constant) {
                bindable[i] = Names.of(constant);
            }
        }
        return bindable;
    }
}
