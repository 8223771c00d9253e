package dev.payonce.gateway.acquiring.compliance;

import static java.util.Objects.requireNonNullElse;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.payonce.gateway.infra.value.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The two of OFAC's CSV files that hold names. They have no header, and {@code -0-} stands for an empty cell. */
public enum OfacFile {
    /** SDN.CSV: number, name, type, programs, title, six columns about vessels, remarks. */
    SDN(12),
    /** ALT.CSV: the party's number, the alias's number, type, name, remarks. */
    ALT(5);

    private static final int MAX_BYTES = 32 << 20;
    private static final int MAX_NAMES = 200_000;
    private static final int MAX_WORDS = 1_000_000;
    private static final int MAX_NAME_CHARS = 350;
    private static final Pattern NUMBER = Pattern.compile("[0-9]{1,18}");
    /** OFAC ends each file with the old end-of-file character. */
    private static final Set<String> EMPTY = Set.of("", "-0-", "\u001a");

    private final int columns;

    OfacFile(int columns) {
        this.columns = columns;
    }

    /** Every name in the file. A line that cannot be read refuses the whole file, since it may hide a name. */
    public List<SanctionedName> read(Path file) throws IOException {
        if (Files.size(file) > MAX_BYTES) {
            throw bad("is larger than " + (MAX_BYTES >> 20) + " MB");
        }
        try (CsvReader<CsvRecord> csv = CsvReader.builder()
                .detectBomHeader(true)
                .trimWhitespacesAroundQuotes(true)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .ofCsvRecord(file)) {
            List<SanctionedName> names = csv.stream()
                    .filter(record ->
                            !record.getFields().stream().map(String::strip).allMatch(EMPTY::contains))
                    .limit(MAX_NAMES + 1)
                    .map(this::listed)
                    .toList();
            if (names.isEmpty() || names.size() > MAX_NAMES) {
                throw bad("must hold from 1 to " + MAX_NAMES + " names");
            }
            if (names.stream()
                            .mapToLong(listed ->
                                    NameNormalizer.words(listed.name()).size())
                            .sum()
                    > MAX_WORDS) {
                throw bad("has more than " + MAX_WORDS + " words in its names");
            }
            return names;
        } catch (CsvParseException _) {
            throw bad("is not well-formed CSV");
        }
    }

    private SanctionedName listed(CsvRecord record) {
        String where = " on line " + record.getStartingLineNumber();
        if (record.getFieldCount() != columns) {
            throw bad("has " + record.getFieldCount() + " comma-separated columns" + where + ", and " + name()
                    + ".CSV has " + columns);
        }
        // A stretch of a file that was never written reads as zeros, and joins the lines on either side of it.
        if (record.getFields().stream().anyMatch(field -> field.contains("\0"))) {
            throw bad("has a zero byte" + where + ", so it is damaged or is not UTF-8");
        }
        String number = requireNonNullElse(cell(record, 0), "");
        if (!NUMBER.matcher(number).matches()) {
            throw bad("must start with the party's number" + where + ". " + name() + ".CSV has no header");
        }
        String name = cell(record, this == SDN ? 1 : 3);
        if (name == null || name.length() > MAX_NAME_CHARS || name.codePoints().noneMatch(Character::isLetterOrDigit)) {
            throw bad("needs a name of 1 to " + MAX_NAME_CHARS + " characters" + where);
        }
        if (name.contains("\uFFFD")) {
            throw bad("is not UTF-8" + where);
        }
        String programs = this == SDN ? cell(record, 3) : null;
        return new SanctionedName(
                Long.parseLong(number),
                name,
                requireNonNullElse(cell(record, 2), this == SDN ? "entity" : "aka"),
                programs == null ? null : programs.replace("] [", ", "),
                cell(record, columns - 1));
    }

    private static @Nullable String cell(CsvRecord record, int column) {
        String text = record.getField(column).strip();
        return EMPTY.contains(text) ? null : text;
    }

    private static Refusal bad(String problem) {
        return Refusal.invalid("body", problem);
    }
}
