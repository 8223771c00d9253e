package dev.payonce.gateway.providers.bill;

import java.text.Normalizer;
import java.util.List;
import java.util.regex.Pattern;

/** A header, or a row above or below the table. Its full-width letters and signs are folded to ASCII. */
record Line(long number, List<String> cells) {
    private static final Pattern NOISE = Pattern.compile("[\\s\"]");

    static Line of(Row row) {
        return new Line(row.line(), row.cells().stream().map(Line::fold).toList());
    }

    private static String fold(String cell) {
        return NOISE.matcher(Normalizer.normalize(cell, Normalizer.Form.NFKC)).replaceAll("");
    }

    String text() {
        return String.join(",", cells);
    }

    String cell(Column column) {
        return column.exists() && column.index() < cells.size() ? cells.get(column.index()) : "";
    }

    /** The column with the first of these names that the line has. */
    Column optional(String... names) {
        for (String name : names) {
            int index = cells.indexOf(name);
            if (index != cells.lastIndexOf(name)) {
                throw Damage.at(number, "two columns are named " + name + ".");
            }
            if (index >= 0) {
                return new Column(name, index);
            }
        }
        return new Column(names[0], -1);
    }

    Column required(String... names) {
        Column column = optional(names);
        if (!column.exists()) {
            throw Damage.at(number, "the column " + column.name() + " is missing.");
        }
        return column;
    }
}
