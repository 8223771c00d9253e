package dev.payonce.gateway.infra.postgres;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** One gateway's exclusive hold on a data folder. The operating system frees it however the process ends. */
public final class DataFolder implements AutoCloseable {
    private static final String LOCK = "gateway.lock";

    // Closing any descriptor of a file drops the process's lock on it, so a held file is never opened again.
    private static final Map<Path, FileChannel> HELD = new ConcurrentHashMap<>();

    private final Path folder;
    private final FileChannel lockFile;

    private DataFolder(Path folder, FileChannel lockFile) {
        this.folder = folder;
        this.lockFile = lockFile;
    }

    /**
     * Takes the folder, creating it for its owner alone if it is missing.
     *
     * @throws DataFolderException if another gateway holds it, or it cannot be written
     */
    public static synchronized DataFolder lock(Path dataFolder) {
        try {
            Path folder = create(dataFolder);
            if (!HELD.containsKey(folder)) {
                FileChannel lockFile = FileChannel.open(folder.resolve(LOCK), CREATE, WRITE);
                if (lockFile.tryLock() != null) {
                    HELD.put(folder, lockFile);
                    return new DataFolder(folder, lockFile);
                }
                lockFile.close();
            }
            throw new DataFolderException(
                    "Another gateway is already running on " + folder + ". Stop it, or use another data folder.");
        } catch (IOException e) {
            throw new DataFolderException("Cannot use the data folder " + dataFolder, e);
        }
    }

    /** Returns the folder's real path. A folder that already exists keeps its permissions. */
    public static Path create(Path folder) throws IOException {
        var ownerOnly = PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));
        return Files.createDirectories(folder, ownerOnly).toRealPath();
    }

    /** Removes a folder that holds nothing but its lock. */
    public void remove() throws IOException {
        Files.delete(folder.resolve(LOCK));
        Files.delete(folder);
    }

    @Override
    public void close() {
        try {
            lockFile.close();
        } catch (IOException e) {
            throw new DataFolderException("Cannot release the data folder " + folder, e);
        } finally {
            HELD.remove(folder, lockFile);
        }
    }
}
