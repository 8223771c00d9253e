package dev.payonce.gateway.infra.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;

/** A zip file: a workbook, or files that are read in turn. What macOS adds to a zip is passed over. */
final class ZipArchive {
    static final int MAX_ENTRIES = 100;
    private static final int MAX_DIRECTORY_BYTES = 1 << 20;
    private static final int END_SIGNATURE = 0x06054b50;
    private static final int END_BYTES = 22;
    private static final int MAX_COMMENT_BYTES = 0xffff;

    private ZipArchive() {}

    static void read(Path file, DoubleConsumer progress, InputFile.ContentReader files, RowSource.Reader sheets)
            throws IOException {
        checkDirectory(file);
        // Names come in GBK or unmarked UTF-8. Only their ASCII matters, and this charset refuses no byte.
        try (var zip = new ZipFile(file.toFile(), ISO_8859_1)) {
            List<? extends ZipEntry> entries =
                    zip.stream().filter(entry -> !entry.isDirectory()).toList();
            long allowance = LimitedInputStream.mostUnpacked(Files.size(file));
            double total = entries.stream().mapToDouble(ZipEntry::getSize).sum();
            if (total > allowance) {
                throw LimitedInputStream.tooLarge(allowance);
            }
            boolean workbook = zip.getEntry("[Content_Types].xml") != null;
            var screen = new WorkbookScreen();
            long done = 0;
            for (ZipEntry entry : entries) {
                long before = done;
                var checked = new CheckedInputStream(zip.getInputStream(entry), new CRC32());
                try (var in = new LimitedInputStream(
                        checked, entry.getSize(), read -> progress.accept((before + read) / total))) {
                    if (workbook) {
                        screen.check(in);
                    } else if (!entry.getName().startsWith("__MACOSX/")) {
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
