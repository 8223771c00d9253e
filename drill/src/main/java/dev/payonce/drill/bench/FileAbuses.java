package dev.payonce.drill.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.drill.bench.Abuser.Request;
import dev.payonce.drill.rig.Task;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import tools.jackson.databind.JsonNode;

/** Files that are costly to read or to write, and long jobs in numbers. */
final class FileAbuses {
    private static final int MOST_VOUCHERS = 100_000;

    static final List<Abuse> ALL = List.of(
            new Abuse("xlsx-bomb", abuser -> vouchers(abuser, xlsxOfOneString(abuser.bench.sizes.of(400)))),
            new Abuse("blank-gzip", abuser -> vouchers(abuser, gzipOfBlankLines(abuser.bench.sizes.of(1000)))),
            new Abuse(
                    "long-heading",
                    abuser -> vouchers(abuser, ("(".repeat(32_000) + "\nCode,Amount\n").getBytes(UTF_8))),
            new Abuse("sanctions", FileAbuses::sanctions),
            new Abuse("downloads", abuser -> {
                abuser.make("/v1/voucher-batches", batch(abuser, 0));
                return abuser.burst(8, _ -> abuser.get("/v1/voucher-batches/batch-0/codes?format=xlsx"));
            }),
            new Abuse("batches", FileAbuses::batches),
            new Abuse("unknown-bills", FileAbuses::unknownBills));

    private FileAbuses() {}

    private static Task vouchers(Abuser abuser, byte[] file) {
        return abuser.flood(8, serial -> abuser.post("/v1/voucher-files?currency=CNY&batch_no=file-" + serial, file));
    }

    /** A file of 200,000 names that is within every limit, and one with 16 words to a name, which is not. */
    private static Task sanctions(Abuser abuser) {
        int names = abuser.bench.sizes.of(200_000);
        List<byte[]> files = List.of(sanctionsList(names, 16), sanctionsList(names, 5));
        return abuser.burst(
                files.size(),
                index -> Request.keyless("PUT", "/v1/admin/sanctions-list/sdn?confirm=true", files.get(index))
                        .by(abuser.bench.demo.adminKey()));
    }

    private static Task batches(Abuser abuser) {
        var yesterday = Map.of("date", LocalDate.now(Seeds.BEIJING).minusDays(1).toString());
        abuser.bystanders.add(new Abuser.Bystander("another's settle now", () -> {
            try (var admin = abuser.bench.connectAsAdmin()) {
                admin.post("/v1/admin/merchants/2/settlements", yesterday, JsonNode.class);
            }
        }));
        return abuser.burst(30, index -> abuser.post("/v1/voucher-batches", batch(abuser, index)));
    }

    private static Map<String, Object> batch(Abuser abuser, int number) {
        int count = abuser.bench.sizes.of(number == 0 ? MOST_VOUCHERS : MOST_VOUCHERS / 5);
        return Map.of("batch_no", "batch-" + number, "count", count, "amount", 500, "currency", "CNY");
    }

    /** Bills of one day after another, none of whose rows is ours. */
    private static Task unknownBills(Abuser abuser) throws IOException {
        String payee;
        try (var admin = abuser.bench.connectAsAdmin()) {
            payee = admin.get(
                            "/v1/admin/merchants/" + abuser.merchant + "/channels/wechat/" + abuser.name,
                            JsonNode.class)
                    .body()
                    .required("payee")
                    .asString();
        }
        var uploads = new ArrayList<Request>();
        LocalDate date = LocalDate.now(Seeds.BEIJING).minusDays(5);
        for (int rows : List.of(20_000, 20_000, 20_000, 200_000)) {
            date = date.plusDays(1);
            uploads.add(abuser.post("/v1/bills?date=" + date, bill(payee, date, abuser.bench.sizes.of(rows))));
        }
        return () -> {
            for (Request upload : uploads) {
                long startNanos = System.nanoTime();
                Till.expect(201, abuser.send(upload).status());
                abuser.bench.say("A bill took " + (System.nanoTime() - startNanos) / 1_000_000 + " ms");
                abuser.count("served", 1);
            }
        };
    }

    private static byte[] bill(String payee, LocalDate date, int rows) {
        var bill = new StringBuilder(Seeds.HEADER);
        for (int row = 0; row < rows; row++) {
            String number = date.toEpochDay() + "0" + row;
            bill.append("`" + date + " 12:00:00,`wxab8acd895ab1638a,`" + payee + ",`0,`,`42" + number + ",`X" + number)
                    .append(
                            ",`o,`MICROPAY,`SUCCESS,`OTHERS,`CNY,`1.00,`0.00,`0,`0,`0.00,`0.00,`,`,`Tea,`,`0.00000,`0.60%")
                    .append(",`1.00,`0.00,`\n");
        }
        return (bill + Seeds.FOOTER + "`%1$d,`%1$d.00,`0.00,`0.00,`0.00,`%1$d.00,`0.00\n".formatted(rows))
                .getBytes(UTF_8);
    }

    private static byte[] sanctionsList(int names, int words) {
        var random = new SplittableRandom(1);
        var list = new StringBuilder();
        for (int entry = 0; entry < names; entry++) {
            list.append(entry).append(',');
            for (int letter = 0; letter < 6 * words; letter++) {
                list.append(letter % 6 == 5 ? ' ' : (char) random.nextInt('a', 'z' + 1));
            }
            list.append(",".repeat(10)).append('\n');
        }
        return list.toString().getBytes(UTF_8);
    }

    /** Its one shared string has that many megabytes, with rows' tags all through it. */
    private static byte[] xlsxOfOneString(int megabytes) throws IOException {
        var file = new ByteArrayOutputStream();
        var random = new SplittableRandom(1);
        try (var zip = new ZipOutputStream(file)) {
            zip.putNextEntry(new ZipEntry("[Content_Types].xml"));
            zip.write("<Types/>".getBytes(UTF_8));
            zip.putNextEntry(new ZipEntry("xl/sharedStrings.xml"));
            zip.write("<sst><si>".getBytes(UTF_8));
            for (int piece = 0; piece < 256 * megabytes; piece++) {
                // The number keeps it from packing better than any real file.
                zip.write(("<t>" + "a".repeat(4080) + random.nextLong() + "</t><row/>").getBytes(UTF_8));
            }
            zip.write("</si></sst>".getBytes(UTF_8));
        }
        return file.toByteArray();
    }

    private static byte[] gzipOfBlankLines(int megabytes) throws IOException {
        var file = new ByteArrayOutputStream();
        byte[] lines = "\n".repeat(1 << 20).getBytes(UTF_8);
        try (var gzip = new GZIPOutputStream(file)) {
            gzip.write("Code,Amount\n".getBytes(UTF_8));
            for (int written = 0; written < megabytes; written++) {
                gzip.write(lines);
            }
        }
        return file.toByteArray();
    }
}
