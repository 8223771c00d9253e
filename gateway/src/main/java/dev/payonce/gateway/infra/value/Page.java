package dev.payonce.gateway.infra.value;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One page of a list. It may be short, or empty, and still have a next.
 *
 * @param data The items on this page.
 * @param next Send it as `cursor`, with the same filters. The list has ended only when it is null.
 */
public record Page<T>(List<T> data, @Nullable String next) {
    /** A list that is short enough to have one page. */
    public static <T> Page<T> whole(List<T> items) {
        return new Page<>(items, null);
    }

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
