package dev.payonce.gateway.infra.file;

import java.text.Normalizer;
import java.util.List;
import java.util.regex.Pattern;

/** A header, or a row above or below the table. Its full-width letters and signs are folded to ASCII. */
public record FoldedRow(long number, List<String> cells) {
    private static final int MAX_FOLDED_CHARS = 256;
    private static final Pattern NOISE = Pattern.compile("[\\s\"]");

    public static FoldedRow of(TableRow row) {
        return new FoldedRow(
                row.line(), row.cells().stream().map(FoldedRow::fold).toList());
    }

    private static String fold(String cell) {
        return NOISE.matcher(narrow(cell)).replaceAll("");
    }

    /** Normalizing takes time by the square of a run of accents. No heading or total is long, so a long cell stays as it is. */
    static String narrow(String cell) {
        return cell.length() > MAX_FOLDED_CHARS ? cell : Normalizer.normalize(cell, Normalizer.Form.NFKC);
    }

    public String text() {
        return String.join(",", cells);
    }

    public String cell(NamedColumn column) {
        return column.exists() && column.index() < cells.size() ? cells.get(column.index()) : "";
    }

    /** The column with the first of these names that the line has. */
    public NamedColumn optional(String... names) {
        for (String name : names) {
            int index = cells.indexOf(name);
            if (index != cells.lastIndexOf(name)) {
                throw BadFile.at(number, "two columns are named " + name + ".");
            }
            if (index >= 0) {
                return new NamedColumn(name, index);
            }
        }
        return new NamedColumn(names[0], -1);
    }

    public NamedColumn required(String... names) {
        NamedColumn column = optional(names);
        if (!column.exists()) {
            throw BadFile.at(number, "the column " + column.name() + " is missing.");
        }
        return column;
    }
}
