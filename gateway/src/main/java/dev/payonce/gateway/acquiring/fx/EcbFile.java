package dev.payonce.gateway.acquiring.fx;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.payonce.gateway.infra.value.Money;
import dev.payonce.gateway.infra.value.Refusal;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/**
 * Reads the European Central Bank's reference rates as it publishes them: XML, CSV or zipped CSV, of one day or of
 * many. The bank prices the euro, so each rate in yuan is a cross rate.
 */
public final class EcbFile {
    /** Twice the whole history since 1999 as XML. */
    private static final int MAX_BYTES = 16 << 20;

    private static final String EURO = "EUR";
    private static final DateTimeFormatter DATE = DateTimeFormatter.ofPattern(
                    "[uuuu-MM-dd][d MMMM uuuu]", Locale.ENGLISH)
            .withResolverStyle(ResolverStyle.STRICT);

    /** What a euro buys of each currency, by day. */
    private final TreeMap<LocalDate, Map<String, BigDecimal>> days = new TreeMap<>();

    private EcbFile() {}

    /** The rates of the file's latest day. A file with a fault anywhere is refused whole. */
    public static List<ExchangeRate> read(Path file) throws IOException {
        byte[] bytes = bounded(Files.newInputStream(file));
        var reader = new EcbFile();
        String head = new String(bytes, 0, Math.min(bytes.length, 64), UTF_8);
        if (head.startsWith("PK")) {
            reader.readCsv(unzip(file));
        } else if (head.contains("<")) {
            reader.readXml(bytes);
        } else {
            reader.readCsv(bytes);
        }
        return reader.latest();
    }

    private static byte[] unzip(Path file) throws IOException {
        try (var zip = new ZipFile(file.toFile())) {
            if (zip.size() != 1) {
                throw bad("is a zip of " + zip.size() + " files, and the bank's holds one");
            }
            return bounded(zip.getInputStream(zip.entries().nextElement()));
        } catch (ZipException | EOFException _) {
            throw bad("is a damaged zip");
        }
    }

    private static byte[] bounded(InputStream stream) throws IOException {
        try (stream) {
            byte[] bytes = stream.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw bad("is larger than " + (MAX_BYTES >> 20) + " MB");
            }
            return bytes;
        }
    }

    private void readXml(byte[] bytes) {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        try {
            XMLStreamReader xml = factory.createXMLStreamReader(new ByteArrayInputStream(bytes));
            LocalDate day = null;
            while (xml.hasNext()) {
                if (xml.next() == XMLStreamReader.START_ELEMENT
                        && xml.getLocalName().equals("Cube")) {
                    int line = xml.getLocation().getLineNumber();
                    String time = xml.getAttributeValue(null, "time");
                    String currency = xml.getAttributeValue(null, "currency");
                    day = time == null ? day : date(line, time);
                    if (day != null && currency != null) {
                        put(line, day, currency, requireNonNullElse(xml.getAttributeValue(null, "rate"), ""));
                    }
                }
            }
        } catch (XMLStreamException _) {
            throw bad("is XML that is damaged or cut short");
        }
    }

    private void readCsv(byte[] bytes) throws IOException {
        try (CsvReader<CsvRecord> csv = CsvReader.builder()
                .detectBomHeader(true)
                .trimWhitespacesAroundQuotes(true)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .ofCsvRecord(new ByteArrayInputStream(bytes))) {
            List<String> header = List.of();
            for (CsvRecord record : csv) {
                List<String> cells =
                        record.getFields().stream().map(String::strip).toList();
                if (header.isEmpty()) {
                    header = cells.getFirst().equalsIgnoreCase("Date") ? cells : header;
                } else if (!cells.stream().allMatch(String::isEmpty)) {
                    readRow(record.getStartingLineNumber(), header, cells);
                }
            }
        } catch (CsvParseException _) {
            throw bad("is not well-formed CSV");
        }
    }

    private void readRow(long line, List<String> header, List<String> cells) {
        if (cells.size() != header.size()) {
            throw bad("has " + cells.size() + " columns on line " + line + ", and " + header.size() + " in its header");
        }
        LocalDate day = date(line, cells.getFirst());
        for (int i = 1; i < cells.size(); i++) {
            // The bank ends every line with a comma.
            if (!header.get(i).isEmpty() && !cells.get(i).equals("N/A")) {
                put(line, day, header.get(i).toUpperCase(Locale.ROOT), cells.get(i));
            }
        }
    }

    private static LocalDate date(long line, String text) {
        try {
            return LocalDate.parse(text, DATE);
        } catch (DateTimeParseException _) {
            throw bad("needs a date such as 2027-03-01 or 01 March 2027 on line " + line);
        }
    }

    private void put(long line, LocalDate day, String currency, String text) {
        if (!currency.matches("[A-Z]{3}")) {
            throw bad("has a rate on line " + line + " that is not under a currency's three-letter code");
        }
        BigDecimal rate = ExchangeRate.decimal(text)
                .orElseThrow(() -> bad("needs a number such as 7.4652 for " + currency + " on line " + line));
        BigDecimal earlier = days.computeIfAbsent(day, _ -> new TreeMap<>()).put(currency, rate);
        if (earlier != null && earlier.compareTo(rate) != 0) {
            throw bad("has two rates for " + currency + " on " + day);
        }
    }

    private List<ExchangeRate> latest() {
        if (days.isEmpty()) {
            throw bad(
                    "holds no reference rates. Send the bank's XML, or its comma-separated CSV that starts with Date");
        }
        LocalDate day = days.lastKey();
        Map<String, BigDecimal> perEuro = days.lastEntry().getValue();
        BigDecimal yuan = perEuro.remove(Money.CNY.getCurrencyCode());
        if (yuan == null) {
            throw bad("has no rate for CNY on " + day);
        }
        perEuro.put(EURO, BigDecimal.ONE);
        return perEuro.entrySet().stream()
                .map(each -> new ExchangeRate(
                        Money.foreignCurrency(each.getKey())
                                .orElseThrow(() -> bad("has a rate for " + each.getKey() + ", which is no currency")),
                        yuan.divide(each.getValue(), ExchangeRate.DIGITS),
                        "ecb",
                        EcbCalendar.fixedAt(day),
                        EcbCalendar.staleAt(day)))
                .toList();
    }

    private static Refusal bad(String problem) {
        return Refusal.invalid("body", problem);
    }
}
