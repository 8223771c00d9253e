package dev.payonce.gateway.core.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.payonce.gateway.infra.schema.Default;
import dev.payonce.gateway.infra.schema.Text;
import dev.payonce.gateway.infra.value.Refusal;
import org.hibernate.validator.constraints.Range;
import org.jspecify.annotations.Nullable;

/**
 * Which part of a list is asked for.
 *
 * @param cursor The `next` of the page before.
 * @param size The most items that the page may hold.
 */
@Query
public record Paging(
        @Nullable String cursor,

        @JsonProperty("limit") @Default(USUAL_SIZE + "") @Range(min = 1, max = 200) @Nullable
        Integer size) {
    private static final int USUAL_SIZE = 50;

    public int limit() {
        return size == null ? USUAL_SIZE : size;
    }

    /** The cursor of a list that is ordered by id, where every id starts with {@code prefix}. */
    public @Nullable String cursor(String prefix) {
        return cursorLike(prefix + "[0-9A-Z]{20,40}");
    }

    /** The cursor of a list that is ordered by a serial id. */
    public long serialCursor(long start) {
        String serial = cursorLike(Text.SERIAL.pattern());
        return serial == null ? start : Long.parseLong(serial);
    }

    public @Nullable String cursorLike(String pattern) {
        if (cursor != null && !cursor.matches(pattern)) {
            throw Refusal.invalid("cursor", "is not one that this list returned");
        }
        return cursor;
    }
}
