package dev.payonce.gateway.infra.file;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Separated text, parsed into one reused row so that cells which nobody reads cost no string. */
final class CsvRows extends CsvCallbackHandler<TableRow> implements RowSource {
    private static final String SEPARATORS = ",;\t|，";

    private final TableRow row = new TableRow();
    private final Iterator<TableRow> records;

    // Some files quote nothing, so a subject such as "Tea" for two must pass as it is.
    @SuppressWarnings("removal")
    CsvRows(InputStream in, Charset charset, String header) {
        char separator = separator(header);
        boolean spaced = header.contains(separator + " ");
        records = CsvReader.builder()
                .fieldSeparator(separator)
                .detectBomHeader(true)
                .allowExtraCharsAfterClosingQuote(!spaced)
                .trimWhitespacesAroundQuotes(spaced)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .maxBufferSize(2 * TableRow.MAX_CHARS)
                .build(this, in, charset)
                .iterator();
    }

    private static char separator(String header) {
        return SEPARATORS
                .chars()
                .mapToObj(candidate -> (char) candidate)
                .max(Comparator.comparingLong(
                        candidate -> header.chars().filter(c -> c == candidate).count()))
                .orElseThrow();
    }

    /** A line's cells, roughly: enough to tell a header by. */
    static List<String> split(String line) {
        return List.of(line.split("[" + SEPARATORS + "]", -1));
    }

    @Override
    public @Nullable TableRow next() throws IOException {
        try {
            return records.hasNext() ? records.next() : null;
        } catch (UncheckedIOException e) {
            throw e.getCause();
        } catch (CsvParseException _) {
            throw row.tooLong();
        }
    }

    @Override
    protected void beginRecord(long line) {
        row.begin(line);
    }

    @Override
    protected void addField(char[] buffer, int offset, int length, boolean quoted) {
        row.add(buffer, offset, length);
    }

    @Override
    protected TableRow buildRecord() {
        return row;
    }

    @Override
    protected RecordType getRecordType() {
        return RecordType.DATA;
    }

    @Override
    protected int getFieldCount() {
        return row.size();
    }

    @Override
    protected void setComment(char[] buffer, int offset, int length) {}

    @Override
    protected void setEmpty() {}
}
