package dev.payonce.sandbox.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** The data folder, held by one sandbox at a time; or no folder, and nothing is kept. */
public final class Store implements AutoCloseable {
    private static final Duration LOCK_PATIENCE = Duration.ofSeconds(5);
    private static final Duration LOCK_PAUSE = Duration.ofMillis(50);

    private final @Nullable Path folder;
    private final List<Closeable> files = new ArrayList<>();

    public Store(@Nullable Path folder) throws IOException {
        this.folder = folder;
        if (folder != null) {
            Files.createDirectories(folder);
            files.add(lock(folder));
        }
    }

    /**
     * Replays the named journal, oldest entry first, and returns the way to add to it. An added entry has reached the
     * operating system when the call returns, so it survives {@code kill -9}.
     */
    public <T> Consumer<T> journal(String name, Class<T> type, Consumer<T> replay) throws IOException {
        if (folder == null) {
            return _ -> {};
        }
        Path file = folder.resolve(name + ".jsonl");
        dropTornEntry(file);
        try (var entries = Json.MAPPER.readerFor(type).<T>readValues(file)) {
            entries.forEachRemaining(replay);
        } catch (JacksonException e) {
            throw new IOException(file + " is damaged: " + e.getOriginalMessage(), e);
        }
        // A stream, since an interrupt would close a channel for every other writer.
        var out = new FileOutputStream(file.toFile(), true);
        files.add(out);
        return entry -> append(out, (Json.MAPPER.writeValueAsString(entry) + "\n").getBytes(UTF_8));
    }

    private static void append(FileOutputStream out, byte[] line) {
        try {
            synchronized (out) {
                out.write(line);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** An entry without its line end was never acknowledged. */
    private static void dropTornEntry(Path file) throws IOException {
        try (var journal = new RandomAccessFile(file.toFile(), "rw")) {
            long end = journal.length();
            for (; end > 0; end--) {
                journal.seek(end - 1);
                if (journal.read() == '\n') {
                    break;
                }
            }
            journal.setLength(end);
        }
    }

    /** Waits a little, because the sandbox of a parent that was just killed may still be on its way out. */
    private static FileChannel lock(Path folder) throws IOException {
        var channel = FileChannel.open(folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        Instant deadline = Instant.now().plus(LOCK_PATIENCE);
        try {
            while (channel.tryLock() == null) {
                if (Instant.now().isAfter(deadline)) {
                    throw new OverlappingFileLockException();
                }
                LockSupport.parkNanos(LOCK_PAUSE.toNanos());
            }
            return channel;
        } catch (OverlappingFileLockException e) {
            channel.close();
            throw new IOException("another sandbox is using " + folder, e);
        }
    }

    @Override
    public void close() {
        try {
            for (var file : files.reversed()) {
                file.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
