package dev.payonce.gateway.app.cli;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.payonce.gateway.infra.postgres.DataFolder;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.Stream;

/** Where things are in a data folder. */
record Folder(Path path) {
    static final String PRODUCTION = "data";
    static final String DEMO = "demo-data";

    Path cluster() {
        return path.resolve("postgres");
    }

    Path masterKey() {
        return path.resolve("master.key");
    }

    /** Where a rotation keeps the new key until the database has it. */
    Path nextMasterKey() {
        return path.resolve("master.key.next");
    }

    Path retiredMasterKey(String id) {
        return path.resolve("master.key.retired-" + id);
    }

    Path settings() {
        return path.resolve("payonce.properties");
    }

    /** The demo writes this before anything else, so it marks the folder as the demo's. */
    Path demoState() {
        return path.resolve("demo-state.json");
    }

    /** The demo's addresses and keys, there only while it is ready. */
    Path demoReady() {
        return path.resolve("demo.json");
    }

    boolean isDemo() {
        return Files.exists(demoState());
    }

    boolean isProduction() {
        return !isDemo() && Stream.of(cluster(), masterKey(), settings()).anyMatch(Files::exists);
    }

    /** Writes one of the folder's files for its owner alone. It appears whole, and is on disk when this returns. */
    void write(Path file, String text) throws IOException {
        rename(draft(text), file);
    }

    /** Replaces one of the folder's files with another, at once and durably. */
    void rename(Path from, Path to) throws IOException {
        Files.move(from, to, ATOMIC_MOVE);
        sync(path);
    }

    /** Likewise, unless the file exists: of two processes that race, the first wins. */
    void writeOnce(Path file, String text) throws IOException {
        Path draft = draft(text);
        try {
            Files.createLink(file, draft);
        } catch (FileAlreadyExistsException _) {
            // The winner's file stands.
        } finally {
            Files.delete(draft);
        }
        sync(path);
    }

    private Path draft(String text) throws IOException {
        DataFolder.create(path);
        return Files.writeString(Files.createTempFile(path, ".draft-", ""), text + "\n", StandardOpenOption.SYNC);
    }

    static void sync(Path fileOrFolder) throws IOException {
        try (FileChannel channel = FileChannel.open(fileOrFolder)) {
            channel.force(true);
        }
    }
}
