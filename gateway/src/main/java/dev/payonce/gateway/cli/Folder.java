package dev.payonce.gateway.cli;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Where things are in a data folder. */
record Folder(Path path) {
    static final String PRODUCTION = "data";
    static final String DEMO = "demo-data";

    Path masterKey() {
        return path.resolve("master.key");
    }

    Path settings() {
        return path.resolve("payonce.properties");
    }

    /** The demo writes this before anything else, so it marks the folder as the demo's. */
    Path demoState() {
        return path.resolve("demo-state.json");
    }

    boolean isDemo() {
        return Files.exists(demoState());
    }

    boolean hasCluster() {
        return Files.exists(path.resolve("postgres"));
    }

    boolean isProduction() {
        return !isDemo() && (hasCluster() || Files.exists(masterKey()) || Files.exists(settings()));
    }

    /** Writes one of the folder's files for its owner alone. It appears whole, and is on disk when this returns. */
    void write(Path file, String text) throws IOException {
        Path draft = Files.createTempFile(path, ".draft-", "");
        Files.writeString(draft, text + "\n", StandardOpenOption.SYNC);
        Files.move(draft, file, ATOMIC_MOVE);
        try (FileChannel folder = FileChannel.open(path)) {
            folder.force(true);
        }
    }
}
