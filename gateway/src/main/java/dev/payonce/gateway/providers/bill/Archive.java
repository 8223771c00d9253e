package dev.payonce.gateway.providers.bill;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.payonce.gateway.infra.value.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** A zip file: a workbook, or a bill among summaries and other files that are passed over. */
final class Archive {
    private static final int MAX_ENTRIES = 100;
    private static final int MAX_DIRECTORY_BYTES = 1 << 20;
    private static final int END_SIGNATURE = 0x06054b50;
    private static final int END_BYTES = 22;
    private static final int MAX_COMMENT_BYTES = 0xffff;
    /** What macOS adds to a zip, and UnionPay's periodic files and reports, which repeat the day's rows. */
    private static final Pattern PASSED_OVER = Pattern.compile("^__MACOSX/|(^|/)RD\\d|PED(ERR)?_\\d");

    private Archive() {}

    interface EntryReader {
        void read(String name, InputStream in) throws IOException;
    }

    static void read(Path file, Tally tally, DoubleConsumer progress) throws IOException {
        read(file, progress, (name, in) -> readIfBill(name, in, tally), rows -> Table.read(rows, tally));
    }

    static void read(Path file, DoubleConsumer progress, EntryReader files, Rows.Reader sheets) throws IOException {
        checkDirectory(file);
        // Names come in GBK or unmarked UTF-8. Only their ASCII matters, and this charset refuses no byte.
        try (var zip = new ZipFile(file.toFile(), ISO_8859_1)) {
            List<? extends ZipEntry> entries =
                    zip.stream().filter(entry -> !entry.isDirectory()).toList();
            long allowance = Metered.mostUnpacked(Files.size(file));
            double total = entries.stream().mapToDouble(ZipEntry::getSize).sum();
            if (total > allowance) {
                throw Metered.tooLarge(allowance);
            }
            boolean workbook = zip.getEntry("[Content_Types].xml") != null;
            long done = 0;
            for (ZipEntry entry : entries) {
                long before = done;
                var checked = new CheckedInputStream(zip.getInputStream(entry), new CRC32());
                try (var in = new Metered(checked, entry.getSize(), read -> progress.accept((before + read) / total))) {
                    if (workbook) {
                        Workbook.screen(in);
                    } else if (!PASSED_OVER.matcher(entry.getName()).find()) {
                        files.read(entry.getName(), in);
                    }
                    in.transferTo(OutputStream.nullOutputStream());
                }
                if (checked.getChecksum().getValue() != entry.getCrc()) {
                    throw new ZipException("an entry does not match its checksum");
                }
                done += entry.getSize();
            }
            if (workbook) {
                Workbook.read(file, sheets);
            }
        }
    }

    private static void readIfBill(String name, InputStream in, Tally tally) throws IOException {
        var text = new Text(name, in);
        try {
            if (text.isBill()) {
                text.read(tally);
            }
        } catch (Refusal refusal) {
            throw UnionPayRecords.isNamed(name)
                    ? new Refusal(
                            refusal.kind(),
                            refusal.code(),
                            "In " + Damage.quote(name) + ": " + refusal.getMessage(),
                            refusal.facts())
                    : refusal;
        }
    }

    /** Opening a zip loads its whole directory, so the record that gives the directory's size is read first. */
    private static void checkDirectory(Path file) throws IOException {
        try (var zip = new RandomAccessFile(file.toFile(), "r")) {
            byte[] bytes = new byte[(int) Math.min(zip.length(), END_BYTES + MAX_COMMENT_BYTES)];
            zip.seek(zip.length() - bytes.length);
            zip.readFully(bytes);
            ByteBuffer tail = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
            int end = bytes.length - END_BYTES;
            while (end >= 0 && tail.getInt(end) != END_SIGNATURE) {
                end--;
            }
            if (end < 0 || end + END_BYTES + tail.getChar(end + 20) != bytes.length) {
                throw new ZipException("it is cut short");
            }
            if (tail.getChar(end + 10) > MAX_ENTRIES
                    || Integer.toUnsignedLong(tail.getInt(end + 12)) > MAX_DIRECTORY_BYTES) {
                throw new ZipException("it has more than the limit of " + MAX_ENTRIES + " entries");
            }
        }
    }
}
