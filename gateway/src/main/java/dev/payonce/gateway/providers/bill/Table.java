package dev.payonce.gateway.providers.bill;

import dev.payonce.gateway.infra.value.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Walks any bill that is a table: a title, the header, the rows and the footer. Empty rows may be anywhere. */
final class Table {
    private static final int MAX_FRAME_LINES = 100;
    /** No footer line has as many cells as the narrowest bill's rows. */
    private static final int FEWEST_ROW_CELLS = 9;

    private final Rows rows;
    private final Line header;
    private final int headerSize;
    private final Layout layout;

    private Table(Rows rows, Line header, int headerSize, Layout layout) {
        this.rows = rows;
        this.header = header;
        this.headerSize = headerSize;
        this.layout = layout;
    }

    /** Reads nothing if no known header is near the top. */
    static void read(Rows rows, Tally tally) throws IOException {
        var title = new ArrayList<Line>();
        for (Row row = rows.nextUsed(); row != null && title.size() < MAX_FRAME_LINES; row = rows.nextUsed()) {
            Line line = Line.of(row);
            Optional<Format> format = Format.of(line.cells()::contains);
            if (format.isPresent()) {
                new Table(rows, line, row.size(), format.get().open(title, line, tally)).readRows(tally);
                return;
            }
            title.add(line);
        }
    }

    private void readRows(Tally tally) throws IOException {
        long lastLine = header.number();
        for (Row row = rows.nextUsed(); row != null; row = rows.nextUsed()) {
            lastLine = row.line();
            if (!row.startsWithDigit(layout.time)
                    && layout.footerMarks.stream().anyMatch(Line.of(row).text()::contains)) {
                layout.check(footer(row));
                return;
            }
            tally.add(readRow(row));
        }
        throw Damage.noFooter(lastLine, layout.footerMarks.getFirst());
    }

    private BillRow readRow(Row row) {
        int width = header.cells().size();
        row.rejoinText(width);
        // Spreadsheets drop the separator before an empty last cell, which in Alipay's tables is the remark.
        boolean noRemark =
                row.usedSize() == width - 1 && header.cells().getLast().equals("备注");
        if (row.usedSize() > width || (row.size() < width && !row.isInSheet() && !noRemark)) {
            throw wrongWidth(row);
        }
        try {
            return layout.read(row);
        } catch (Refusal refusal) {
            // Cells that have slid sideways are the cause, and the unreadable one only the symptom.
            throw row.isInSheet() || row.size() <= headerSize ? refusal : wrongWidth(row);
        }
    }

    private Refusal wrongWidth(Row row) {
        return Damage.at(
                row.line(),
                "the row has " + row.size() + " cells, but the header has "
                        + header.cells().size() + "." + (row.size() < headerSize ? " The file may be cut short." : ""));
    }

    private List<Line> footer(Row first) throws IOException {
        var footer = new ArrayList<Line>();
        for (Row row = first; row != null; row = rows.nextUsed()) {
            Line line = Line.of(row);
            long filled = line.cells().stream().filter(cell -> !cell.isEmpty()).count();
            if (footer.size() == MAX_FRAME_LINES || (footer.size() > 1 && filled >= FEWEST_ROW_CELLS)) {
                throw Damage.at(row.line(), "more rows follow the footer. A file must hold one bill.");
            }
            footer.add(line);
        }
        return footer;
    }
}
