package dev.payonce.gateway.infra.schema;

import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.YearMonth;
import java.time.format.DateTimeParseException;
import java.util.Currency;
import java.util.List;
import java.util.regex.Pattern;

/** Rules for the text in a request, wherever it stands: body, path, query or command line. */
public final class Text {
    /** An id that the database counted. */
    public static final Pattern SERIAL = Pattern.compile("[0-9]{1,18}");

    static final String NUMBER = "^[A-Za-z0-9_-][A-Za-z0-9_.:@*-]{0,63}$";
    static final String NUMBER_RULE = "must be 1 to 64 letters, digits or _ - . : @ *, and not start with . : @ *";

    private static final Pattern NUMBERS = Pattern.compile(NUMBER);
    private static final Pattern MONTHS = Pattern.compile("[0-9]{4}-(0[1-9]|1[0-2])");

    private Text() {}

    /** As {@link BusinessNumber}. */
    public static String number(String field, String text) {
        if (!NUMBERS.matcher(text).matches()) {
            throw Refusal.invalid(field, NUMBER_RULE);
        }
        return text;
    }

    /** As {@link TextLine}. */
    public static String line(String field, String text, int maxChars) {
        if (!isLine(text, maxChars)) {
            throw Refusal.invalid(
                    field, "must be 1 to " + maxChars + " characters, with no control characters or broken Unicode");
        }
        return text;
    }

    static boolean isLine(String text, int maxChars) {
        return !text.isBlank()
                && text.codePointCount(0, text.length()) <= maxChars
                && text.codePoints().noneMatch(c -> Character.isISOControl(c) || isBroken(c));
    }

    static boolean isStorable(String text) {
        return text.codePoints().noneMatch(Text::isBroken);
    }

    /** NUL, or half of a surrogate pair: neither can be stored. */
    private static boolean isBroken(int codePoint) {
        return codePoint == 0 || Character.getType(codePoint) == Character.SURROGATE;
    }

    public static Instant time(String field, String text) {
        try {
            OffsetDateTime time = OffsetDateTime.parse(text);
            if (time.getYear() >= 1970 && time.getYear() < 9999) {
                return Instant.ofEpochMilli(time.toInstant().toEpochMilli());
            }
        } catch (DateTimeParseException _) {
            // Refused below, in the same words.
        }
        throw Refusal.invalid(field, "must be an RFC 3339 time, such as 2027-01-02T15:04:05+08:00");
    }

    public static LocalDate date(String field, String text) {
        try {
            LocalDate date = LocalDate.parse(text);
            if (date.getYear() >= 1970 && date.getYear() < 9999) {
                return date;
            }
        } catch (DateTimeParseException _) {
            // Refused below, in the same words.
        }
        throw Refusal.invalid(field, "must be a date, such as 2027-01-02");
    }

    static YearMonth month(String field, String text) {
        if (!MONTHS.matcher(text).matches()) {
            throw Refusal.invalid(field, "must be a month, such as 2027-01");
        }
        return YearMonth.parse(text);
    }

    /** Any of ISO 4217's that has minor units, which gold and the testing code have not. */
    public static Currency currency(String field, String code) {
        try {
            Currency currency = Currency.getInstance(code);
            if (currency.getDefaultFractionDigits() >= 0) {
                return currency;
            }
        } catch (IllegalArgumentException _) {
            // Refused below, in the same words.
        }
        throw Refusal.invalid(field, "must be an ISO 4217 code, such as CNY");
    }

    public static <E extends Enum<?>> E choice(String field, String text, Class<E> type) {
        List<E> all = List.of(type.getEnumConstants());
        return all.get(indexIn(all.stream().map(Names::of).toList(), field, text));
    }

    static int indexIn(List<String> choices, String field, String text) {
        int index = choices.indexOf(text);
        if (index < 0) {
            throw Refusal.invalid(field, "must be one of " + String.join(", ", choices));
        }
        return index;
    }
}
