package dev.payonce.gateway.infra.file;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.function.DoubleConsumer;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** Opens a file by its first bytes: text, gzip, zip or xlsx. What it unpacks has a bound. */
public final class InputFile {
    /** No file is read, or unpacked, past this size. */
    static final long MAX_BYTES = 8L << 30;

    private static final int BUFFER_BYTES = 1 << 16;

    private InputFile() {}

    public interface ContentReader {
        void read(String name, InputStream content) throws IOException;
    }

    /**
     * Gives the file to the one reader that fits it.
     *
     * @param progress is told the share that has been read, from 0 to 1
     * @param text takes a plain or gzipped file
     * @param entries takes each file of a zip
     * @param sheets takes each sheet of a workbook
     */
    public static void read(
            Path file, DoubleConsumer progress, ContentReader text, ContentReader entries, RowSource.Reader sheets)
            throws IOException {
        long size = Files.size(file);
        if (size > MAX_BYTES) {
            throw BadFile.of("The file is larger than the limit of " + (MAX_BYTES >> 30) + " GiB.");
        }
        String name = String.valueOf(file.getFileName());
        try (var in = new BufferedInputStream(new LimitedInputStream(
                Files.newInputStream(file), MAX_BYTES, read -> progress.accept((double) read / size)))) {
            in.mark(4);
            String magic = HexFormat.of().formatHex(in.readNBytes(4));
            in.reset();
            if (magic.isEmpty()) {
                throw BadFile.of("The file is empty.");
            } else if (magic.equals("d0cf11e0")) {
                throw BadFile.of("This is an .xls workbook, or one with a password. Save it as .xlsx or CSV.");
            } else if (magic.startsWith("504b")) {
                ZipArchive.read(file, progress, entries, sheets);
            } else if (magic.startsWith("1f8b")) {
                try (InputStream unpacked = gunzip(in, size)) {
                    text.read(name, unpacked);
                }
            } else {
                text.read(name, in);
            }
        } catch (ZipException | EOFException e) {
            String cause = e instanceof ZipException ? e.getMessage() : "it is cut short";
            throw BadFile.of("The file cannot be unpacked: " + cause + ".");
        }
    }

    /** Unpacks a gzip stream of that many bytes, and fails once it outgrows what any real file could. */
    public static InputStream gunzip(InputStream packed, long packedBytes) throws IOException {
        return new LimitedInputStream(
                new GZIPInputStream(packed, BUFFER_BYTES), LimitedInputStream.mostUnpacked(packedBytes), _ -> {});
    }
}
