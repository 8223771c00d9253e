package dev.payonce.gateway.app.cli;

import dev.payonce.gateway.operations.backup.Manifest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "backup", description = "Writes the database and its master key to one file, while the gateway runs.")
final class BackupCommand implements Callable<Integer> {
    private record Written(String file, long bytes, Instant takenAt, boolean passphrase) {}

    @Parameters(paramLabel = "FILE", description = "The file to make. It must not exist.")
    private Path file;

    @Mixin
    private Location location;

    @Mixin
    private Passphrase passphrase;

    @Mixin
    private Output output;

    @Override
    public Integer call() throws IOException {
        String phrase = passphrase.read();
        try (var lifetime = new Lifetime()) {
            Manifest manifest =
                    Installation.open(lifetime, location.orDemo().settings()).backUp(file, phrase);
            output.one(new Written(file.toString(), Files.size(file), manifest.takenAt(), phrase != null));
        }
        if (phrase == null) {
            System.err.println("Whoever can read this file has every stored secret. Before it leaves this machine,"
                    + " encrypt it, or make it with --passphrase-file.");
        }
        return ExitCode.OK;
    }
}
