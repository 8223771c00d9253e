package dev.payonce.gateway.infra.file;

import static java.lang.Integer.parseInt;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.infra.value.Beijing;
import java.text.Normalizer;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Times as the providers write them and as spreadsheets write them back. With no offset they are Beijing's. */
public final class TimeParser {

    private static final int MAX_CHARS = 64;
    private static final String STANDARD = "0000-00-00 00:00:00";
    private static final LocalDateTime SERIAL_EPOCH = LocalDate.of(1899, 12, 30).atStartOfDay();
    private static final Pattern SERIAL = Pattern.compile("\\d{5}(\\.\\d{1,20})?");
    private static final Pattern COMPACT = Pattern.compile("(\\d{4})(\\d\\d)(\\d\\d)[ T]?(\\d\\d):?(\\d\\d):?(\\d\\d)");
    private static final Pattern HAS_TIME = Pattern.compile("[:：时]|\\d{8}[ T]?\\d{6}");
    private static final List<String> MONTHS =
            List.of("JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC".split(" ", -1));
    private static final Pattern SPELLED = Pattern.compile("""
            (?<a>\\d{1,4}) (?<sign>[-/.年\\s]) (?<b>\\d\\d?|%s) [-/.月\\s] (?<c>\\d{1,4}) (?:日\\s*|,?\\s+|T)
            (?<before>[上下]午)? \\s* (?<hour>\\d\\d?) [:时] (?<minute>\\d\\d?) (?:[:分] (?<second>\\d\\d?) (?:\\.\\d+)?)? [分秒]?
            \\s* (?<after>[AP]M)? (?<offset>Z|[+-]\\d\\d:?\\d\\d)?
            """.formatted(String.join("|", MONTHS)), Pattern.COMMENTS);

    /** A date such as 01/02/2026. */
    static final class Ambiguous extends DateTimeException {
        private static final long serialVersionUID = 1L;

        Ambiguous(String text) {
            super(text);
        }
    }

    private TimeParser() {}

    /** {@code serialShiftDays} is added to a time that is given as a spreadsheet's count of days. */
    public static Instant parse(String text, int serialShiftDays) {
        if (isStandard(text)) {
            return LocalDateTime.of(
                            parseInt(text, 0, 4, 10),
                            parseInt(text, 5, 7, 10),
                            parseInt(text, 8, 10, 10),
                            parseInt(text, 11, 13, 10),
                            parseInt(text, 14, 16, 10),
                            parseInt(text, 17, 19, 10))
                    .toInstant(Beijing.ZONE);
        }
        if (text.length() > MAX_CHARS) {
            throw new DateTimeException(text);
        }
        if (SERIAL.matcher(text).matches()) {
            long seconds = Math.round((Double.parseDouble(text) + serialShiftDays) * 86_400);
            return SERIAL_EPOCH.plusSeconds(seconds).toInstant(Beijing.ZONE);
        }
        Matcher compact = COMPACT.matcher(text);
        return compact.matches()
                ? parse(compact.replaceFirst("$1-$2-$3 $4:$5:$6"), 0)
                : spelled(Normalizer.normalize(text, Normalizer.Form.NFKC).toUpperCase(Locale.ROOT));
    }

    /** Adds midnight to a day alone. */
    static String withTimeOfDay(String text) {
        return SERIAL.matcher(text).matches() || HAS_TIME.matcher(text).find() ? text : text + " 00:00:00";
    }

    public static LocalDate day(String year, String month, String day) {
        return LocalDate.of(parseInt(year), parseInt(month), parseInt(day));
    }

    private static boolean isStandard(String text) {
        boolean standard = text.length() == STANDARD.length();
        for (int i = 0; standard && i < STANDARD.length(); i++) {
            char c = text.charAt(i);
            standard = STANDARD.charAt(i) == (c >= '0' && c <= '9' ? '0' : c);
        }
        return standard;
    }

    private static Instant spelled(String text) {
        Matcher parts = SPELLED.matcher(text);
        if (!parts.matches()) {
            throw new DateTimeException(text);
        }
        int hour = parseInt(parts.group("hour"));
        String half = requireNonNullElse(parts.group("before"), requireNonNullElse(parts.group("after"), ""));
        if (!half.isEmpty()) {
            hour = hour % 12 + (half.equals("下午") || half.equals("PM") ? 12 : 0);
        }
        var time = LocalTime.of(
                hour, parseInt(parts.group("minute")), parseInt(requireNonNullElse(parts.group("second"), "0")));
        String offset = parts.group("offset");
        return date(parts).atTime(time).toInstant(offset == null ? Beijing.ZONE : ZoneOffset.of(offset));
    }

    private static LocalDate date(Matcher parts) {
        String a = parts.group("a");
        int named = MONTHS.indexOf(parts.group("b"));
        String b = named < 0 ? parts.group("b") : Integer.toString(named + 1);
        String c = parts.group("c");
        if (a.length() == 4) {
            return day(a, b, c);
        }
        if (c.length() != 4) {
            throw new DateTimeException(parts.group());
        }
        // Nobody puts the month first between dots.
        if (named >= 0
                || parseInt(a) > 12
                || parseInt(a) == parseInt(b)
                || parts.group("sign").equals(".")) {
            return day(c, b, a);
        }
        if (parseInt(b) > 12) {
            return day(c, a, b);
        }
        throw new Ambiguous(parts.group());
    }
}
