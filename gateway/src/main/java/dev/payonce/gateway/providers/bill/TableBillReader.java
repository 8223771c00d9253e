package dev.payonce.gateway.providers.bill;

import dev.payonce.gateway.infra.file.BadFile;
import dev.payonce.gateway.infra.file.FoldedRow;
import dev.payonce.gateway.infra.file.RowSource;
import dev.payonce.gateway.infra.file.TableRow;
import dev.payonce.gateway.infra.value.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Reads a table below its header: the rows, and then the footer. Empty rows may be anywhere. */
record TableBillReader(RowSource rows, FoldedRow header, int headerSize, TableLayout layout) {
    private static final int MAX_FOOTER_LINES = 100;
    /** No footer line has as many cells as the narrowest bill's rows. */
    private static final int FEWEST_ROW_CELLS = 9;

    void read(BillTotals totals) throws IOException {
        long lastLine = header.number();
        for (TableRow row = rows.nextUsed(); row != null; row = rows.nextUsed()) {
            lastLine = row.line();
            if (!row.startsWithDigit(layout.time)
                    && layout.footerMarks.stream().anyMatch(FoldedRow.of(row).text()::contains)) {
                layout.check(footer(row));
                return;
            }
            totals.add(readRow(row));
        }
        throw FooterChecks.missing(lastLine, layout.footerMarks.getFirst());
    }

    private BillRow readRow(TableRow row) {
        int width = header.cells().size();
        row.rejoinText(width);
        // Spreadsheets drop the separator before an empty last cell, which in some tables is the remark.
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

    private Refusal wrongWidth(TableRow row) {
        return BadFile.at(
                row.line(),
                "the row has " + row.size() + " cells, but the header has "
                        + header.cells().size() + "." + (row.size() < headerSize ? " The file may be cut short." : ""));
    }

    private List<FoldedRow> footer(TableRow first) throws IOException {
        var footer = new ArrayList<FoldedRow>();
        for (TableRow row = first; row != null; row = rows.nextUsed()) {
            FoldedRow line = FoldedRow.of(row);
            long filled = line.cells().stream().filter(cell -> !cell.isEmpty()).count();
            if (footer.size() == MAX_FOOTER_LINES || (footer.size() > 1 && filled >= FEWEST_ROW_CELLS)) {
                throw BadFile.at(row.line(), "more rows follow the footer. A file must hold one bill.");
            }
            footer.add(line);
        }
        return footer;
    }
}
