package dev.payonce.gateway.infra.file;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A temporary file that only this user can read, and that is deleted on closing. */
public record ScratchFile(Path path) implements AutoCloseable {
    /** Keeps what is safe of the name, by which some bills tell their day. */
    public static ScratchFile create(String name) throws IOException {
        Path folder = Files.createTempDirectory("payonce-bill");
        return new ScratchFile(Files.createFile(folder.resolve(name.replaceAll("^\\.|[^A-Za-z0-9._-]", "_"))));
    }

    @Override
    public void close() throws IOException {
        Files.deleteIfExists(path);
        Files.delete(requireNonNull(path.getParent()));
    }
}
