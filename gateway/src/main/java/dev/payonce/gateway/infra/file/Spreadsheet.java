package dev.payonce.gateway.infra.file;

import dev.payonce.gateway.infra.value.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads a list that someone has kept in a spreadsheet, as CSV or xlsx. */
public final class Spreadsheet {
    private static final int MAX_TITLE_LINES = 100;
    private static final Pattern NOISE = Pattern.compile("[\\s\"'=*:_\\uFEFF-]");

    /** A column, under any of these names. Case, spaces and a unit in brackets do not count. */
    public record Heading(List<String> names) {
        public Heading(String... names) {
            this(List.of(names));
        }

        private List<String> folded() {
            return names.stream().map(Spreadsheet::fold).toList();
        }
    }

    /** One row below the header. It lasts until the next. A cell that is not what it should be refuses the file. */
    public static final class Entry {
        private final TableRow row;
        private final Function<Heading, NamedColumn> columns;

        private Entry(TableRow row, Function<Heading, NamedColumn> columns) {
            this.row = row;
            this.columns = columns;
        }

        public long line() {
            return row.line();
        }

        public boolean has(Heading heading) {
            return !row.text(columns.apply(heading)).isEmpty();
        }

        public boolean matches(Heading heading, Pattern form) {
            return form.matcher(row.text(columns.apply(heading))).matches();
        }

        /** A code or a name, which a spreadsheet has not rounded. */
        public String text(Heading heading) {
            return row.requiredNumber(columns.apply(heading));
        }

        /** A number with at most two decimals, times 100. */
        public long hundredths(Heading heading) {
            return row.unsignedFen(columns.apply(heading));
        }

        /** A time in Beijing unless it says otherwise. A day alone is its midnight. */
        public Instant time(Heading heading) {
            return row.timeOrDay(columns.apply(heading));
        }

        public Refusal bad(Heading heading, String problem) {
            return row.bad(columns.apply(heading), problem);
        }
    }

    private final List<Heading> required;
    private final Set<String> known;
    private final Pattern vital;
    private final Consumer<Entry> entries;
    private boolean found;

    private Spreadsheet(List<Heading> required, List<Heading> optional, Pattern vital, Consumer<Entry> entries) {
        this.vital = vital;
        this.required = required;
        known = Stream.concat(required.stream(), optional.stream())
                .flatMap(heading -> heading.folded().stream())
                .collect(Collectors.toSet());
        this.entries = entries;
    }

    /**
     * Hands over each row below a header that has the {@code required} columns, from every sheet that has one.
     * Unknown columns are passed over, but one with {@code vital} in its name refuses the file.
     *
     * @throws Refusal {@code bad_file}, naming the cause. Rows may have been handed over by then, and must not count
     */
    public static void read(
            Path file, List<Heading> required, List<Heading> optional, Pattern vital, Consumer<Entry> entries)
            throws IOException {
        var list = new Spreadsheet(required, optional, vital, entries);
        try {
            InputFile.read(file, _ -> {}, list::readText, (_, _) -> {}, list::readRows);
            if (!list.found) {
                throw BadFile.of("No row near the start of this file names the columns "
                        + required.stream()
                                .map(heading ->
                                        String.join(" or ", heading.names().subList(0, 2)))
                                .collect(Collectors.joining(", and "))
                        + ". It must be CSV or xlsx.");
            }
        } catch (Refusal refusal) {
            throw BadFile.restate(refusal, BadFile.CODE, "");
        }
    }

    private void readText(String name, InputStream in) throws IOException {
        Optional<RowSource> rows = new TextFile(name, in).rows(line -> isHeader(CsvRows.split(line)));
        if (rows.isPresent()) {
            readRows(rows.get());
        }
    }

    private boolean isHeader(List<String> cells) {
        List<String> names = cells.stream().map(Spreadsheet::fold).toList();
        return required.stream().noneMatch(heading -> Collections.disjoint(heading.folded(), names));
    }

    private void readRows(RowSource rows) throws IOException {
        TableRow row = rows.nextUsed();
        for (int title = 0; row != null && title < MAX_TITLE_LINES; title++, row = rows.nextUsed()) {
            if (isHeader(row.cells())) {
                found = true;
                readEntries(
                        new FoldedRow(
                                row.line(),
                                row.cells().stream().map(Spreadsheet::fold).toList()),
                        rows);
                return;
            }
        }
    }

    private void readEntries(FoldedRow header, RowSource rows) throws IOException {
        for (String name : header.cells()) {
            if (!known.contains(name) && vital.matcher(name).find()) {
                throw BadFile.at(
                        header.number(), "the column " + BadFile.quote(name) + " is not known. Rename or delete it.");
            }
        }
        var columns = new HashMap<Heading, NamedColumn>();
        Function<Heading, NamedColumn> find = heading -> new NamedColumn(
                heading.names().getFirst(),
                header.optional(heading.folded().toArray(String[]::new)).index());
        for (TableRow row = rows.nextUsed(); row != null; row = rows.nextUsed()) {
            // An unquoted 1,000.00 would otherwise be read as 1.
            if (!row.isInSheet() && row.usedSize() > header.cells().size()) {
                throw BadFile.at(row.line(), "the row has more cells than the header.");
            }
            entries.accept(new Entry(row, heading -> columns.computeIfAbsent(heading, find)));
        }
    }

    private static String fold(String name) {
        String narrow = FoldedRow.narrow(name);
        int open = narrow.indexOf('(');
        int close = narrow.lastIndexOf(')');
        String bare = open >= 0 && close > open ? narrow.substring(0, open) + narrow.substring(close + 1) : narrow;
        return NOISE.matcher(bare).replaceAll("").toLowerCase(Locale.ROOT);
    }
}
