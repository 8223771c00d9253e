package dev.payonce.gateway.infra.value;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Part of a list. The list has ended only when {@code next} is null. */
public record Page<T>(List<T> data, @Nullable String next) {
    /** Cuts rows that were fetched with one to spare; the spare one shows that there are more. */
    public static <T> Page<T> of(List<T> rows, int limit, Function<T, String> cursor) {
        return rows.size() <= limit
                ? new Page<>(rows, null)
                : new Page<>(rows.subList(0, limit), cursor.apply(rows.get(limit - 1)));
    }

    public <R> Page<R> map(Function<T, R> mapper) {
        return new Page<>(data.stream().map(mapper).toList(), next);
    }
}
