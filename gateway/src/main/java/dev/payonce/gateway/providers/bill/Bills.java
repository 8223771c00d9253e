package dev.payonce.gateway.providers.bill;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** Reads any provider's bill, recognising it by its content. */
public final class Bills {
    /** No file is read, or unpacked, past this size. */
    public static final long MAX_BYTES = 8L << 30;

    private static final int BUFFER_BYTES = 1 << 16;

    private Bills() {}

    /**
     * Hands over each row in the file's order, and then says what the file held.
     *
     * @throws Refusal if the file is damaged or is no bill. Rows may have been handed over by then, and must not count
     */
    public static BillSummary read(Path file, Consumer<BillRow> rows) throws IOException {
        return read(file, rows, _ -> {});
    }

    /** The same, telling {@code progress} the share that has been read, from 0 to 1. */
    public static BillSummary read(Path file, Consumer<BillRow> rows, DoubleConsumer progress) throws IOException {
        var tally = new Tally(rows);
        String name = String.valueOf(file.getFileName());
        open(file, progress, in -> new Text(name, in).read(tally), () -> Archive.read(file, tally, progress));
        return tally.summary();
    }

    interface PlainReader {
        void read(InputStream text) throws IOException;
    }

    interface ZipReader {
        void read() throws IOException;
    }

    /** Gives the file to the reader that its first bytes call for. */
    static void open(Path file, DoubleConsumer progress, PlainReader plain, ZipReader zip) throws IOException {
        if (Files.isDirectory(file)) {
            throw Damage.of(file + " is a folder. Name the bill's file.");
        }
        long size = Files.size(file);
        if (size > MAX_BYTES) {
            throw Damage.of("The file is larger than the limit of " + (MAX_BYTES >> 30) + " GiB.");
        }
        try (var in = new BufferedInputStream(
                new Metered(Files.newInputStream(file), MAX_BYTES, read -> progress.accept((double) read / size)))) {
            in.mark(4);
            String magic = HexFormat.of().formatHex(in.readNBytes(4));
            in.reset();
            if (magic.isEmpty()) {
                throw Damage.of("The file is empty.");
            } else if (magic.equals("d0cf11e0")) {
                throw Damage.of("This is an .xls workbook, or one with a password. Save it as .xlsx or CSV.");
            } else if (magic.startsWith("504b")) {
                zip.read();
            } else if (magic.startsWith("1f8b")) {
                try (InputStream unpacked = gunzip(in, size)) {
                    plain.read(unpacked);
                }
            } else {
                plain.read(in);
            }
        } catch (ZipException | EOFException e) {
            String cause = e instanceof ZipException ? e.getMessage() : "it is cut short";
            throw Damage.of("The file cannot be unpacked: " + cause + ".");
        }
    }

    /** Unpacks a gzip stream of that many bytes, and fails once it outgrows what any bill could. */
    public static InputStream gunzip(InputStream packed, long packedBytes) throws IOException {
        return new Metered(new GZIPInputStream(packed, BUFFER_BYTES), Metered.mostUnpacked(packedBytes), _ -> {});
    }
}
