package dev.payonce.gateway.api;

import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Refusal;
import io.helidon.common.uri.UriQuery;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A request's query string, read strictly. */
public final class Query {
    static final Pattern SERIAL = Pattern.compile("[0-9]{1,18}");

    private static final int DEFAULT_LIMIT = 50;
    private static final int MAX_LIMIT = 200;
    private static final int MAX_WAIT_SECONDS = 120;
    private static final Pattern DIGITS = Pattern.compile("[0-9]+");
    private static final BigInteger LARGEST = BigInteger.valueOf(Integer.MAX_VALUE);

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

    public @Nullable LocalDate date(String name) {
        String text = text(name);
        return text == null ? null : Text.date(name, text);
    }

    public <E extends Enum<E>> @Nullable E choice(String name, Class<E> type) {
        String text = text(name);
        return text == null ? null : Text.choice(name, text, type);
    }

    /** The merchant that an operator's list is narrowed to. 0 is the installation itself. */
    public @Nullable MerchantId merchant() {
        String text = text("merchant");
        if (text != null && !SERIAL.matcher(text).matches()) {
            throw Refusal.invalid("merchant", "must be a merchant's id");
        }
        return text == null ? null : new MerchantId(Long.parseLong(text));
    }

    /** False if absent. */
    public boolean flag(String name) {
        String text = text(name);
        if (text != null && !text.matches("true|false")) {
            throw Refusal.invalid(name, "must be true or false");
        }
        return "true".equals(text);
    }

    public int limit() {
        return fromOne("limit", DEFAULT_LIMIT, MAX_LIMIT);
    }

    public int fromOne(String name, int otherwise, int most) {
        String rule = "must be a whole number from 1 to " + most;
        int number = whole(name, otherwise, rule);
        if (number < 1 || number > most) {
            throw Refusal.invalid(name, rule);
        }
        return number;
    }

    public @Nullable Long countOrNull(String name, long most) {
        String rule = "must be a whole number from 1 to " + most;
        long count = whole(name, 1, rule);
        if (count < 1 || count > most) {
            throw Refusal.invalid(name, rule);
        }
        return query.contains(name) ? count : null;
    }

    /** A longer wait than the limit is cut to it: the caller gets the same answer, and asks again. */
    public Duration waitFor() {
        return Duration.ofSeconds(Math.min(whole("wait", 0, "must be a whole number of seconds"), MAX_WAIT_SECONDS));
    }

    /** The cursor of a list that is ordered by id, where every id starts with {@code prefix}. */
    public @Nullable String cursor(String prefix) {
        return cursorLike(prefix + "[0-9A-Z]{20,40}");
    }

    public @Nullable String cursorLike(String pattern) {
        String cursor = text("cursor");
        if (cursor != null && !cursor.matches(pattern)) {
            throw Refusal.invalid("cursor", "is not one that this list returned");
        }
        return cursor;
    }

    /** The cursor of a list that is ordered by a serial id. */
    public long serialCursor(long start) {
        String cursor = text("cursor");
        if (cursor != null && !SERIAL.matcher(cursor).matches()) {
            throw Refusal.invalid("cursor", "is not one that this list returned");
        }
        return cursor == null ? start : Long.parseLong(cursor);
    }

    private int whole(String name, int otherwise, String rule) {
        String text = text(name);
        if (text != null && !DIGITS.matcher(text).matches()) {
            throw Refusal.invalid(name, rule);
        }
        return text == null ? otherwise : new BigInteger(text).min(LARGEST).intValue();
    }
}
