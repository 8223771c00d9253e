package dev.payonce.gateway.infra.file;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.util.Iterator;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.jspecify.annotations.Nullable;

/** An xlsx workbook, whose sheets are read in turn. */
final class Workbook {
    private static final MathContext SPREADSHEET_DIGITS = new MathContext(15);

    private Workbook() {}

    static void read(Path file, RowSource.Reader sheets) throws IOException {
        try (var book = orRefuse(() -> new ReadableWorkbook(file.toFile()))) {
            if (book.getSheets().count() > ZipArchive.MAX_ENTRIES) {
                throw BadFile.of("The workbook has more than the limit of " + ZipArchive.MAX_ENTRIES + " sheets.");
            }
            for (Sheet sheet : book.getSheets().toList()) {
                try (var stream = orRefuse(sheet::openStream)) {
                    Iterator<Row> cells = stream.iterator();
                    var row = TableRow.ofSheet(book.isDate1904());
                    sheets.read(() -> orRefuse(cells::hasNext) ? fill(row, cells.next()) : null);
                }
            }
        }
    }

    private static TableRow fill(TableRow row, Row cells) {
        row.begin(cells.getRowNum());
        for (Cell cell : cells) {
            char[] text = text(cell).toCharArray();
            row.add(text, 0, text.length);
        }
        return row;
    }

    /** A number as a spreadsheet shows it: to 15 digits, and with an exponent once it has lost any. */
    private static String text(@Nullable Cell cell) {
        if (cell != null && cell.getValue() instanceof BigDecimal number) {
            BigDecimal shown = number.round(SPREADSHEET_DIGITS).stripTrailingZeros();
            boolean plain = Math.abs((long) shown.precision() - shown.scale()) <= SPREADSHEET_DIGITS.getPrecision();
            return plain ? shown.toPlainString() : shown.toString();
        }
        return cell == null ? "" : cell.getText();
    }

    private interface Step<T> {
        T take() throws IOException;
    }

    /** The reader meets a broken workbook with whichever unchecked exception its parsing runs into. */
    private static <T> T orRefuse(Step<T> step) {
        try {
            return step.take();
        } catch (IOException | RuntimeException e) {
            throw BadFile.of("The workbook cannot be read: " + BadFile.quote(String.valueOf(e.getMessage())) + ".");
        }
    }
}
