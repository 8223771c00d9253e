package dev.payonce.gateway.providers.bill;

import dev.payonce.gateway.infra.value.Refusal;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** One row of a table, with its cells trimmed. A cell is read as what it should hold, or the file is refused. */
final class Row {
    static final int MAX_CHARS = 32_768;

    private static final int MAX_NUMBER_CHARS = 128;
    private static final int DAYS_FROM_1900_TO_1904 = 1462;
    private static final Pattern EXPONENT = Pattern.compile("\\d([.,]\\d+[Ee]\\+?|[Ee]\\+)\\d+");

    private final char[] chars = new char[MAX_CHARS];
    /** Cell i runs from bounds[i] to bounds[i + 1]. */
    private final int[] bounds = new int[MAX_CHARS + 1];
    /** Whether a cell began with WeChat Pay's backtick. */
    private final boolean[] marked = new boolean[MAX_CHARS];

    private final boolean sheet;
    private final int serialShiftDays;
    private long line;
    private int size;

    Row() {
        this(false, 0);
    }

    private Row(boolean sheet, int serialShiftDays) {
        this.sheet = sheet;
        this.serialShiftDays = serialShiftDays;
    }

    static Row ofSheet(boolean daysCountFrom1904) {
        return new Row(true, daysCountFrom1904 ? DAYS_FROM_1900_TO_1904 : 0);
    }

    void begin(long number) {
        line = number;
        size = 0;
        bounds[0] = 0;
    }

    /** Adds a cell, without the padding and marks that keep a spreadsheet from taking it for a number. */
    void add(char[] source, int offset, int length) {
        int start = offset;
        int end = offset + length;
        if (bounds[size] + size + length >= MAX_CHARS) {
            throw tooLong();
        }
        boolean backtick = false;
        while (start < end && (source[start] == '`' || source[start] == '\'' || isBlank(source[start]))) {
            backtick |= source[start++] == '`';
        }
        while (start < end && isBlank(source[end - 1])) {
            end--;
        }
        if (end - start > 2 && source[start] == '=' && source[start + 1] == '"' && source[end - 1] == '"') {
            start += 2;
            end--;
        }
        System.arraycopy(source, start, chars, bounds[size], end - start);
        marked[size] = backtick;
        bounds[size + 1] = bounds[size] + end - start;
        size++;
    }

    private static boolean isBlank(char c) {
        return c <= ' ' || (c >= '\u00a0' && (c == '\u00a0' || c == '\u3000' || c == '\u200b' || c == '\ufeff'));
    }

    /** WeChat Pay quotes nothing. Only a backtick starts a cell, so a piece without one belongs to the cell before. */
    void rejoinText(int width) {
        if (size <= width || IntStream.range(0, size).filter(i -> marked[i]).count() != width) {
            return;
        }
        int kept = 0;
        for (int i = 0; i < size; i++) {
            if (marked[i] || kept >= width) {
                bounds[kept++] = bounds[i];
            }
        }
        bounds[kept] = bounds[size];
        size = kept;
    }

    long line() {
        return line;
    }

    int size() {
        return size;
    }

    /** A sheet leaves out its empty cells, so there a short row means nothing. */
    boolean isInSheet() {
        return sheet;
    }

    /** The number of cells up to the last that holds anything. */
    int usedSize() {
        int used = size;
        while (used > 0 && bounds[used - 1] == bounds[used]) {
            used--;
        }
        return used;
    }

    List<String> cells() {
        return IntStream.range(0, usedSize()).mapToObj(this::cell).toList();
    }

    private String cell(int index) {
        return has(index) ? new String(chars, bounds[index], bounds[index + 1] - bounds[index]) : "";
    }

    private boolean has(int index) {
        return index >= 0 && index < size && bounds[index] < bounds[index + 1];
    }

    boolean startsWithDigit(Column column) {
        return has(column.index()) && Character.isDigit(chars[bounds[column.index()]]);
    }

    String text(Column column) {
        return cell(column.index());
    }

    /** An order's, an account's or a provider's number, which may be empty. */
    String number(Column column) {
        String number = text(column);
        if (number.length() > 3
                && !Character.isDigit(number.charAt(1))
                && Character.isDigit(number.charAt(0))
                && EXPONENT.matcher(number).matches()) {
            throw bad(column, "a long number that a spreadsheet has rounded. Use the file as it was downloaded");
        }
        boolean sound = number.length() <= MAX_NUMBER_CHARS;
        for (int i = 0; i < number.length(); i++) {
            sound &= number.charAt(i) >= ' ' && number.charAt(i) != '\ufffd';
        }
        if (!sound) {
            throw bad(column, "which is not a number of at most " + MAX_NUMBER_CHARS + " printable characters");
        }
        return number;
    }

    String requiredNumber(Column column) {
        if (!has(column.index())) {
            throw Damage.at(line, column.name() + " is empty.");
        }
        return number(column);
    }

    /** A signed amount, or 0 if the cell is empty or the table has no such column. */
    long fen(Column column) {
        int index = column.index();
        long fen = has(index) ? Amounts.parse(chars, bounds[index], bounds[index + 1]) : 0;
        if (fen == Amounts.UNREADABLE) {
            throw bad(column, "which is not an amount in yuan and whole fen");
        }
        return fen;
    }

    long unsignedFen(Column column) {
        long fen = fen(column);
        if (fen < 0 || !has(column.index())) {
            throw bad(column, "where an amount of zero or more belongs");
        }
        return fen;
    }

    Instant time(Column column) {
        return time(column, text(column));
    }

    Instant timeOrDay(Column column) {
        return time(column, Times.withTimeOfDay(text(column)));
    }

    private Instant time(Column column, String text) {
        try {
            return Times.parse(text, serialShiftDays);
        } catch (Times.Ambiguous _) {
            throw bad(column, "whose day and month could be either way round. Save times as 2026-03-01 09:30:00");
        } catch (DateTimeException _) {
            throw bad(column, "which is not a time such as 2026-03-01 09:30:00");
        }
    }

    Refusal bad(Column column, String problem) {
        return Damage.at(line, column.name() + " is " + Damage.quote(text(column)) + ", " + problem + ".");
    }

    Refusal tooLong() {
        return Damage.at(line, "the row passes the limit of " + MAX_CHARS + " characters, or a quote is never closed.");
    }
}
