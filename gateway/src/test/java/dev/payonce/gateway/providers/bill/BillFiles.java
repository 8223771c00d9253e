package dev.payonce.gateway.providers.bill;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.infra.file.TextFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Packs bytes as bills come packed, and reads them from a file. */
final class BillFiles {
    /** The rows have no line numbers, which re-saving moves. */
    record Read(List<BillRow> rows, BillSummary summary) {}

    private BillFiles() {}

    static Read read(Sample sample, String text) {
        return read(sample == Sample.UNIONPAY ? Sample.ZM : "bill", sample.bytes(text));
    }

    static Read read(String name, byte[] bytes) {
        try {
            Path folder = Files.createTempDirectory("bill");
            Path file = Files.write(folder.resolve(name), bytes);
            try {
                var rows = new ArrayList<BillRow>();
                return new Read(rows, Bills.read(file, row -> rows.add(withoutLine(row))));
            } finally {
                Files.delete(file);
                Files.delete(folder);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static BillRow withoutLine(BillRow row) {
        return new BillRow(
                0,
                row.kind(),
                row.incoming(),
                row.no(),
                row.originalNo(),
                row.providerRef(),
                row.trace(),
                row.amount(),
                row.fee(),
                row.time(),
                row.pending(),
                0,
                null);
    }

    static byte[] gzip(byte[] bytes) throws IOException {
        var packed = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(packed)) {
            out.write(bytes);
        }
        return packed.toByteArray();
    }

    /** Entries in the order of their names, which are written in GBK. */
    static byte[] zip(Map<String, byte[]> entries) throws IOException {
        var packed = new ByteArrayOutputStream();
        try (var out = new ZipOutputStream(packed, TextFile.GB18030)) {
            for (Map.Entry<String, byte[]> entry : new TreeMap<>(entries).entrySet()) {
                out.putNextEntry(new ZipEntry(entry.getKey()));
                out.write(entry.getValue());
            }
        }
        return packed.toByteArray();
    }

    /** A workbook as Excel makes it from a CSV: a cell that looks like a number or a time becomes a double. */
    static byte[] xlsx(List<List<String>> table) throws IOException {
        var rows = new StringBuilder();
        var strings = new StringBuilder();
        int shared = 0;
        for (int r = 0; r < table.size(); r++) {
            rows.append("<row r='%d'>".formatted(r + 1));
            for (int c = 0; c < table.get(r).size(); c++) {
                String cell = table.get(r).get(c);
                String address = (c < 26 ? "" : "A") + (char) ('A' + c % 26) + (r + 1);
                if (cell.matches("-?\\d+(\\.\\d+)?")) {
                    rows.append("<c r='%s'><v>%s</v></c>".formatted(address, exactly(Double.parseDouble(cell))));
                } else if (cell.matches("2026-\\S+ \\S+")) {
                    long seconds = Sample.TIME.parse(cell, Instant::from).getEpochSecond() + 8 * 3600;
                    rows.append("<c r='%s'><v>%s</v></c>".formatted(address, exactly(25_569 + seconds / 86_400.0)));
                } else if (!cell.isEmpty()) {
                    rows.append("<c r='%s' t='s'><v>%d</v></c>".formatted(address, shared++));
                    strings.append("<si><t>").append(cell).append("</t></si>");
                }
            }
            rows.append("</row>");
        }
        return xlsx(rows.toString(), strings.toString());
    }

    private static String exactly(double number) {
        return new BigDecimal(number).round(new MathContext(17)).toString();
    }

    static byte[] xlsx(String rows, String strings) throws IOException {
        return zip(Map.of(
                "[Content_Types].xml",
                """
                <Types><Override PartName='/xl/sharedStrings.xml'
                ContentType='application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml'/></Types>
                """.getBytes(UTF_8),
                "xl/workbook.xml",
                """
                <workbook xmlns:r='http://schemas.openxmlformats.org/officeDocument/2006/relationships'><sheets>
                <sheet name='notes' sheetId='1' r:id='a'/><sheet name='bill' sheetId='2' r:id='b'/></sheets></workbook>
                """.getBytes(UTF_8),
                "xl/_rels/workbook.xml.rels",
                """
                <Relationships><Relationship Id='a' Target='a.xml'/><Relationship Id='b' Target='b.xml'/></Relationships>
                """.getBytes(UTF_8),
                "xl/a.xml",
                "<worksheet><sheetData/></worksheet>".getBytes(UTF_8),
                "xl/b.xml",
                ("<worksheet><sheetData>" + rows + "</sheetData></worksheet>").getBytes(UTF_8),
                "xl/sharedStrings.xml",
                ("<sst>" + strings + "</sst>").getBytes(UTF_8),
                "docProps/thumbnail.jpeg",
                new byte[] {-1, -40, -1}));
    }

    static List<List<String>> cells(String text) {
        return text.lines().map(line -> List.of(line.split(",", -1))).toList();
    }
}
