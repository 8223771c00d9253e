package dev.payonce.gateway.infra.file;

import dev.payonce.gateway.infra.value.Refusal;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** One row of a table, with its cells trimmed. A cell is read as what it should hold, or the file is refused. */
public final class TableRow {
    public static final int MAX_CHARS = 32_768;

    private static final int MAX_NUMBER_CHARS = 128;
    private static final int DAYS_FROM_1900_TO_1904 = 1462;
    private static final Pattern EXPONENT = Pattern.compile("\\d([.,]\\d+[Ee]\\+?|[Ee]\\+)\\d+");

    private final char[] chars = new char[MAX_CHARS];
    /** Cell i runs from bounds[i] to bounds[i + 1]. */
    private final int[] bounds = new int[MAX_CHARS + 1];
    /** Whether a cell began with a backtick. */
    private final boolean[] marked = new boolean[MAX_CHARS];

    private final boolean sheet;
    private final int serialShiftDays;
    private long line;
    private int size;

    TableRow() {
        this(false, 0);
    }

    private TableRow(boolean sheet, int serialShiftDays) {
        this.sheet = sheet;
        this.serialShiftDays = serialShiftDays;
    }

    static TableRow ofSheet(boolean daysCountFrom1904) {
        return new TableRow(true, daysCountFrom1904 ? DAYS_FROM_1900_TO_1904 : 0);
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

    /** Some files quote nothing. There only a backtick starts a cell, so a piece without one belongs to the cell before. */
    public void rejoinText(int width) {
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

    public long line() {
        return line;
    }

    public int size() {
        return size;
    }

    /** A sheet leaves out its empty cells, so there a short row means nothing. */
    public boolean isInSheet() {
        return sheet;
    }

    /** The number of cells up to the last that holds anything. */
    public int usedSize() {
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

    public boolean startsWithDigit(NamedColumn column) {
        return has(column.index()) && Character.isDigit(chars[bounds[column.index()]]);
    }

    public String text(NamedColumn column) {
        return cell(column.index());
    }

    /** An order's, an account's or a provider's number, which may be empty. */
    public String number(NamedColumn column) {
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

    public String requiredNumber(NamedColumn column) {
        if (!has(column.index())) {
            throw BadFile.at(line, column.name() + " is empty.");
        }
        return number(column);
    }

    /** A signed amount, or 0 if the cell is empty or the table has no such column. */
    public long fen(NamedColumn column) {
        int index = column.index();
        long fen = has(index) ? AmountParser.parse(chars, bounds[index], bounds[index + 1]) : 0;
        if (fen == AmountParser.UNREADABLE) {
            throw bad(column, "which is not an amount in yuan and whole fen");
        }
        return fen;
    }

    public long unsignedFen(NamedColumn column) {
        long fen = fen(column);
        if (fen < 0 || !has(column.index())) {
            throw bad(column, "where an amount of zero or more belongs");
        }
        return fen;
    }

    public Instant time(NamedColumn column) {
        return time(column, text(column));
    }

    Instant timeOrDay(NamedColumn column) {
        return time(column, TimeParser.withTimeOfDay(text(column)));
    }

    private Instant time(NamedColumn column, String text) {
        try {
            return TimeParser.parse(text, serialShiftDays);
        } catch (TimeParser.Ambiguous _) {
            throw bad(column, "whose day and month could be either way round. Save times as 2026-03-01 09:30:00");
        } catch (DateTimeException _) {
            throw bad(column, "which is not a time such as 2026-03-01 09:30:00");
        }
    }

    public Refusal bad(NamedColumn column, String problem) {
        return BadFile.at(line, column.name() + " is " + BadFile.quote(text(column)) + ", " + problem + ".");
    }

    Refusal tooLong() {
        return BadFile.at(
                line, "the row passes the limit of " + MAX_CHARS + " characters, or a quote is never closed.");
    }
}
