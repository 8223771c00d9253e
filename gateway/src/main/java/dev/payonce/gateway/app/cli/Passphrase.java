package dev.payonce.gateway.app.cli;

import dev.payonce.gateway.infra.value.Refusal;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The passphrase of a backup's master key. It comes from a file, because other users can read a command line. */
final class Passphrase {
    private static final int LEAST_CHARS = 12;

    @Option(
            names = "--passphrase-file",
            paramLabel = "FILE",
            description = "Holds the passphrase that the backup's master key is encrypted with.")
    private @Nullable Path file;

    @Nullable
    String read() throws IOException {
        String passphrase = file == null ? null : SmallFile.text(file).strip();
        if (passphrase != null && passphrase.length() < LEAST_CHARS) {
            throw Refusal.invalid("The passphrase", "must have at least " + LEAST_CHARS + " characters");
        }
        return passphrase;
    }
}
