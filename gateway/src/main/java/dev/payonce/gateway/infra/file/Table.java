package dev.payonce.gateway.infra.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.writer.CsvWriter;
import dev.payonce.gateway.infra.file.Column.Cell;
import dev.payonce.gateway.infra.limit.HeavyWork;
import dev.payonce.gateway.infra.value.Words;
import dev.payonce.gateway.infra.value.Words.Language;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/** Writes rows as CSV or xlsx, in constant memory. Excel shows every text as it is, and computes nothing. */
public record Table<R>(Words title, List<Column<R>> columns) {
    private static final int ROWS_PER_FLUSH = 2000;
    private static final int PIECES_AT_ONCE = 3;
    private static final Pattern FORMULA = Pattern.compile("[\\s\\p{Z}\\p{C}]*[-=+@－＝＋＠]");
    /** Excel converts what starts with no letter, such as 007 or 1E5, and also these: MAR-1, TRUE. */
    private static final Pattern CONVERTED_WORD = Pattern.compile(
            "(?i)(?=[adfjmnost])((jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\\W*\\d|(true|false)$)");

    public void write(Iterator<R> rows, Download.Format format, Language language, OutputStream out)
            throws IOException {
        switch (format) {
            case CSV -> writeCsv(rows, language, out);
            case XLSX -> writeXlsx(rows, language, out, Worksheet.MAX_ROWS);
        }
    }

    private void writeCsv(Iterator<R> rows, Language language, OutputStream out) throws IOException {
        // Without the byte order mark, a Chinese Excel reads the file as GBK.
        out.write("\uFEFF".getBytes(UTF_8));
        out.write(csv(Stream.<String[]>of(
                columns.stream().map(column -> column.heading().in(language)).toArray(String[]::new))));

        // Other threads spell the rows out while this one reads on.
        var pieces = new ArrayDeque<CompletableFuture<byte[]>>();
        while (rows.hasNext() || !pieces.isEmpty()) {
            if (rows.hasNext() && pieces.size() < PIECES_AT_ONCE) {
                var piece = new ArrayList<R>();
                while (rows.hasNext() && piece.size() < ROWS_PER_FLUSH) {
                    piece.add(rows.next());
                }
                pieces.add(HeavyWork.start(() -> csv(piece.stream().map(row -> fields(row, language)))));
            } else {
                out.write(pieces.removeFirst().join());
            }
        }
    }

    private String[] fields(R row, Language language) {
        String[] fields = new String[columns.size()];
        Arrays.setAll(fields, i -> switch (columns.get(i).cell().apply(row)) {
            case Cell.Label(Words words) -> words.in(language);
            case Cell.Text(String value) -> inert(value);
            case Cell.Decimal(BigDecimal value) -> value.toPlainString();
        });
        return fields;
    }

    private static byte[] csv(Stream<String[]> records) {
        var bytes = new ByteArrayOutputStream();
        try (CsvWriter csv = CsvWriter.builder().build(bytes, UTF_8)) {
            records.forEach(csv::writeRecord);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** A tab keeps a number as text, as in Alipay's bills. Only an apostrophe stops a formula. */
    private static String inert(String text) {
        if (text.isEmpty()) {
            return text;
        }
        if (Character.isLetter(text.codePointAt(0))) {
            return CONVERTED_WORD.matcher(text).lookingAt() ? text + "\t" : text;
        }
        return !Character.isDigit(text.charAt(0)) && FORMULA.matcher(text).lookingAt() ? "'" + text : text + "\t";
    }

    /** What does not fit on a worksheet goes on to the next. */
    public void writeXlsx(Iterator<R> rows, Language language, OutputStream out, int rowsPerWorksheet)
            throws IOException {
        try (var workbook = new Workbook(out, "PayOnce", null)) {
            String name = title.in(language);
            for (int number = 1; number == 1 || rows.hasNext(); number++) {
                try (Worksheet worksheet = workbook.newWorksheet(number == 1 ? name : name + " " + number)) {
                    head(worksheet, language);
                    for (int line = 1; line < rowsPerWorksheet && rows.hasNext(); line++) {
                        fill(worksheet, line, rows.next(), language);
                        if (line % ROWS_PER_FLUSH == 0) {
                            worksheet.flush();
                        }
                    }
                }
            }
        }
    }

    private void head(Worksheet worksheet, Language language) {
        worksheet.freezePane(0, 1);
        for (int i = 0; i < columns.size(); i++) {
            worksheet.width(i, columns.get(i).width());
            worksheet.inlineString(0, i, columns.get(i).heading().in(language));
            worksheet.style(0, i).bold().set();
        }
    }

    private void fill(Worksheet worksheet, int line, R row, Language language) {
        for (int i = 0; i < columns.size(); i++) {
            switch (columns.get(i).cell().apply(row)) {
                case Cell.Label(Words words) -> worksheet.inlineString(line, i, words.in(language));
                case Cell.Text(String value) -> worksheet.inlineString(line, i, value);
                case Cell.Decimal(BigDecimal value) -> {
                    worksheet.value(line, i, value);
                    String format = value.scale() == 0 ? "#,##0" : "#,##0." + "0".repeat(value.scale());
                    worksheet.style(line, i).format(format).set();
                }
            }
        }
    }
}
