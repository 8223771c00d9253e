package dev.payonce.gateway.infra.file;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.regex.Pattern;
import java.util.zip.ZipException;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.jspecify.annotations.Nullable;

/** An xlsx workbook, whose sheets are read in turn. */
final class Workbook {
    private static final int MAX_ROW_BYTES = 4 << 20;
    private static final int MAX_HELD_BYTES = 16 << 20;
    private static final Pattern ADDRESS = Pattern.compile("[A-Z]{1,3}[0-9]{1,7}");
    private static final Pattern STRING_INDEX = Pattern.compile("[0-9]{0,6}");
    private static final MathContext SPREADSHEET_DIGITS = new MathContext(15);

    private Workbook() {}

    /**
     * Refuses a part that could exhaust the heap. The reader holds each whole row, the shared strings and the shared
     * formulas, and makes room for any column or string index that a cell names.
     */
    static void screen(InputStream part) throws IOException {
        var in = new LimitedInputStream(part, MAX_ROW_BYTES, _ -> {});
        XMLInputFactory factory = XMLInputFactory.newFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        try {
            XMLStreamReader xml = factory.createXMLStreamReader(in);
            boolean shared = false;
            long formulaBytes = 0;
            while (xml.hasNext()) {
                boolean start = xml.next() == XMLStreamReader.START_ELEMENT;
                if (xml.isEndElement() && xml.getLocalName().equals("row")) {
                    in.renew();
                } else if (start && xml.getLocalName().equals("si")) {
                    holdAtMost(in.count());
                    in.renew();
                } else if (start && xml.getLocalName().equals("f") && xml.getAttributeValue(null, "ref") != null) {
                    formulaBytes += 1024 + xml.getElementText().length();
                    holdAtMost(formulaBytes);
                } else if (start && xml.getLocalName().equals("c")) {
                    shared = "s".equals(xml.getAttributeValue(null, "t"));
                    expect(ADDRESS, requireNonNullElse(xml.getAttributeValue(null, "r"), "A1"));
                } else if (start && shared && xml.getLocalName().equals("v")) {
                    expect(STRING_INDEX, xml.getElementText());
                }
            }
        } catch (XMLStreamException _) {
            // A picture, or broken XML that the reader will refuse if it needs it. Either must fit the allowance.
            in.skip(Long.MAX_VALUE);
        }
    }

    private static void holdAtMost(long bytes) {
        if (bytes > MAX_HELD_BYTES) {
            throw BadFile.of("The workbook's text passes the limit of " + (MAX_HELD_BYTES >> 20) + " MiB. Use CSV.");
        }
    }

    private static void expect(Pattern form, String text) throws ZipException {
        if (!form.matcher(text).matches()) {
            throw new ZipException("a cell refers to " + BadFile.quote(text));
        }
    }

    static void read(Path file, RowSource.Reader sheets) throws IOException {
        try (var book = orRefuse(() -> new ReadableWorkbook(file.toFile()))) {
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
