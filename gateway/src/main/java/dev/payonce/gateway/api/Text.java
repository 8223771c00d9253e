package dev.payonce.gateway.api;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.infra.value.Refusal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Currency;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Rules for the text in a request, wherever it stands: body, path or query. */
public final class Text {
    private static final Pattern NUMBER = Pattern.compile("[A-Za-z0-9_-][A-Za-z0-9_.:@*-]{0,63}");

    private Text() {}

    /** A business number: safe in a path, in a provider's message and in a log. */
    public static String number(String field, String text) {
        if (!NUMBER.matcher(text).matches()) {
            throw Refusal.invalid(field, "must be 1 to 64 letters, digits or _ - . : @ *, and not start with . : @ *");
        }
        return text;
    }

    public static String line(String field, String text, int maxChars) {
        if (text.isBlank() || text.codePointCount(0, text.length()) > maxChars) {
            throw Refusal.invalid(field, "must be 1 to " + maxChars + " characters");
        }
        if (text.codePoints().anyMatch(c -> Character.isISOControl(c) || isBroken(c))) {
            throw Refusal.invalid(field, "must not hold control characters or broken Unicode");
        }
        return text;
    }

    /** NUL, or half of a surrogate pair: neither can be stored. */
    static boolean isBroken(int codePoint) {
        return codePoint == 0 || Character.getType(codePoint) == Character.SURROGATE;
    }

    static Instant time(String field, String text) {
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

    /** Any of ISO 4217's that has minor units, which gold and the testing code have not. */
    static Currency currency(String field, String code) {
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

    public static <E extends Enum<E>> E choice(String field, String text, Class<E> type) {
        List<E> all = List.of(type.getEnumConstants());
        return all.stream()
                .filter(constant -> Names.of(constant).equals(text))
                .findFirst()
                .orElseThrow(() -> Refusal.invalid(
                        field, "must be one of " + all.stream().map(Names::of).collect(Collectors.joining(", "))));
    }

    static Provider provider(Body body) {
        return Provider.chosen("provider", body.text("provider", 64));
    }
}
