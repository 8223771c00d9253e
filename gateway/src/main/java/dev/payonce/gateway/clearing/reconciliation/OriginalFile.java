package dev.payonce.gateway.clearing.reconciliation;

import dev.payonce.gateway.infra.database.Database;
import dev.payonce.gateway.infra.file.ScratchFile;
import dev.payonce.gateway.infra.value.MerchantId;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jdbi.v3.core.Handle;

/** A bill's file on its way into the database. It is compressed on another thread while the rows are being read. */
final class OriginalFile implements AutoCloseable {
    private static final int CHUNK_BYTES = 1 << 20;
    private static final int BUFFER_BYTES = 1 << 16;

    private final ScratchFile packed;
    private final CompletableFuture<Void> packing;

    OriginalFile(Path file) throws IOException {
        packed = ScratchFile.create("packed");
        OutputStream out = Files.newOutputStream(packed.path());
        packing = CompletableFuture.runAsync(
                () -> pack(file, out),
                task -> Thread.ofPlatform().daemon().name("bill-packer").start(task));
    }

    private static void pack(Path file, OutputStream out) {
        try (out;
                var gzip = new GZIPOutputStream(out, BUFFER_BYTES) {
                    {
                        def.setLevel(Deflater.BEST_SPEED);
                    }
                }) {
            Files.copy(file, gzip);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void store(Handle handle, MerchantId merchant, long bill) throws IOException {
        packing.join();
        try (InputStream in = Files.newInputStream(packed.path())) {
            int position = 0;
            for (byte[] chunk = in.readNBytes(CHUNK_BYTES); chunk.length > 0; chunk = in.readNBytes(CHUNK_BYTES)) {
                handle.execute("INSERT INTO bill_chunk VALUES (?, ?, ?, ?)", merchant.value(), bill, position++, chunk);
            }
        }
    }

    /** Holds one chunk in memory at a time, and no connection between chunks. */
    @SuppressWarnings("JdkObsolete") // SequenceInputStream takes nothing newer.
    static InputStream open(Database database, MerchantId merchant, long bill) throws IOException {
        Iterator<byte[]> chunks = Stream.iterate(0, position -> position + 1)
                .map(position -> chunk(database, merchant, bill, position))
                .takeWhile(Optional::isPresent)
                .map(Optional::orElseThrow)
                .iterator();
        var pieces = new Enumeration<InputStream>() {
            @Override
            public boolean hasMoreElements() {
                return chunks.hasNext();
            }

            @Override
            public InputStream nextElement() {
                return new ByteArrayInputStream(chunks.next());
            }
        };
        return new GZIPInputStream(new SequenceInputStream(pieces), BUFFER_BYTES);
    }

    private static Optional<byte[]> chunk(Database database, MerchantId merchant, long bill, int position) {
        return database.with(handle -> handle.select(
                        "SELECT bytes FROM bill_chunk WHERE merchant_id = ? AND bill_id = ? AND position = ?",
                        merchant.value(),
                        bill,
                        position)
                .mapTo(byte[].class)
                .findOne());
    }

    @Override
    public void close() throws IOException {
        packed.close();
    }
}
