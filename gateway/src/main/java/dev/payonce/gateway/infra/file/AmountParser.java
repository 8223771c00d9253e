package dev.payonce.gateway.infra.file;

import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.regex.Pattern;

/** Decimal yuan, read exactly into fen. */
public final class AmountParser {
    public static final long UNREADABLE = Long.MIN_VALUE;

    private static final int MAX_YUAN_DIGITS = 13;
    private static final int MAX_CHARS = 40;
    private static final Pattern DECORATION = Pattern.compile("[\\s¥元']|CNY|RMB");
    private static final Pattern EXPONENT = Pattern.compile("-?\\d(\\.\\d+)?[Ee][+-]?0?\\d");
    private static final Pattern GROUPED = Pattern.compile("-?[1-9]\\d{0,2}(,\\d{3})+(\\.\\d*)?");
    private static final Pattern DECIMAL_COMMA = Pattern.compile("-?(\\d+|\\d{1,3}(\\.\\d{3})+),\\d+");

    private AmountParser() {}

    /** Fen, or {@link #UNREADABLE}. */
    public static long parse(String text) {
        return parse(text.toCharArray(), 0, text.length());
    }

    /** Fen, or {@link #UNREADABLE} for anything that is not a whole number of them. */
    static long parse(char[] chars, int start, int end) {
        long fen = plain(chars, start, end);
        if (fen != UNREADABLE || end - start > MAX_CHARS) {
            return fen;
        }
        char[] bare = unformat(new String(chars, start, end - start)).toCharArray();
        return plain(bare, 0, bare.length);
    }

    /** Undoes a spreadsheet's number formats. Amounts have two decimals, so 1,234 can only be thousands. */
    private static String unformat(String formatted) {
        String text = DECORATION
                .matcher(Normalizer.normalize(formatted, Normalizer.Form.NFKC))
                .replaceAll("")
                .replace('−', '-');
        if (text.startsWith("(") && text.endsWith(")")) {
            text = "-" + text.substring(1, text.length() - 1);
        }
        if (text.endsWith("-")) {
            text = "-" + text.substring(0, text.length() - 1);
        }
        if (EXPONENT.matcher(text).matches()) {
            return new BigDecimal(text).toPlainString();
        }
        if (GROUPED.matcher(text).matches()) {
            return text.replace(",", "");
        }
        return DECIMAL_COMMA.matcher(text).matches() ? text.replace(".", "").replace(',', '.') : text;
    }

    private static long plain(char[] chars, int start, int end) {
        boolean negative = start < end && chars[start] == '-';
        int first = negative || (start < end && chars[start] == '+') ? start + 1 : start;
        int i = first;
        long fen = 0;
        while (i < end && isDigit(chars[i]) && i - first < MAX_YUAN_DIGITS) {
            fen = fen * 10 + 100L * (chars[i++] - '0');
        }
        boolean point = i < end && chars[i] == '.';
        if (point) {
            i++;
            for (int worth = 10; i < end && isDigit(chars[i]) && (worth > 0 || chars[i] == '0'); worth /= 10) {
                fen += (long) worth * (chars[i++] - '0');
            }
        }
        if (i < end || end - first == (point ? 1 : 0)) {
            return UNREADABLE;
        }
        return negative ? -fen : fen;
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }
}
