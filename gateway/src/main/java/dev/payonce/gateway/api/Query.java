package dev.payonce.gateway.api;

import dev.payonce.gateway.value.Refusal;
import io.helidon.common.uri.UriQuery;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A request's query string, read strictly. */
public final class Query {
    private static final int DEFAULT_LIMIT = 50;
    private static final int MAX_LIMIT = 200;
    private static final int MAX_WAIT_SECONDS = 120;
    private static final Pattern DIGITS = Pattern.compile("[0-9]{1,9}");

    private final UriQuery query;

    Query(UriQuery query, Set<String> known) {
        this.query = query;
        for (String name : names(query)) {
            if (!known.contains(name)) {
                throw Refusal.invalid(name, "is not a parameter of this request");
            }
            if (query.all(name).size() != 1) {
                throw Refusal.invalid(name, "must have one value");
            }
        }
    }

    private static Set<String> names(UriQuery query) {
        try {
            return query.names();
        } catch (IllegalArgumentException | IndexOutOfBoundsException _) {
            throw Refusal.invalid("query", "is not properly percent-encoded");
        }
    }

    public @Nullable String text(String name) {
        return query.contains(name) ? Text.line(name, query.get(name), 128) : null;
    }

    public @Nullable Instant time(String name) {
        String text = text(name);
        // The plus sign of an offset arrives as a space unless it was encoded.
        return text == null ? null : Text.time(name, text.replace(' ', '+'));
    }

    public <E extends Enum<E>> @Nullable E choice(String name, Class<E> type) {
        String text = text(name);
        return text == null ? null : Text.choice(name, text, type);
    }

    public int limit() {
        return integer("limit", 1, MAX_LIMIT, DEFAULT_LIMIT);
    }

    public Duration waitFor() {
        return Duration.ofSeconds(integer("wait", 0, MAX_WAIT_SECONDS, 0));
    }

    private int integer(String name, int least, int most, int otherwise) {
        String text = text(name);
        int value = text == null ? otherwise : DIGITS.matcher(text).matches() ? Integer.parseInt(text) : -1;
        if (value < least || value > most) {
            throw Refusal.invalid(name, "must be a whole number from " + least + " to " + most);
        }
        return value;
    }
}
