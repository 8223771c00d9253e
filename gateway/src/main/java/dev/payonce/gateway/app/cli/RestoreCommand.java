package dev.payonce.gateway.app.cli;

import dev.payonce.gateway.core.degradation.RestoreHold;
import dev.payonce.gateway.operations.backup.BackupFile;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "restore", description = "Makes a new installation from a backup. It never overwrites one.")
final class RestoreCommand implements Callable<Integer> {
    private record Restored(
            String file, Instant takenAt, @Nullable String database) {}

    @Parameters(paramLabel = "FILE", description = "A file that backup wrote.")
    private Path file;

    @Option(names = "--check", description = "Only check that the file is whole and that its key opens.")
    private boolean check;

    @Mixin
    private Location location;

    @Mixin
    private Passphrase passphrase;

    @Mixin
    private Output output;

    @Override
    public Integer call() throws IOException {
        try (var backup = BackupFile.open(file)) {
            String database = null;
            if (check) {
                backup.masterKey(null, passphrase.read());
            } else {
                database = Restoration.run(backup, location.settings(), passphrase);
                System.err.println("Everything after the backup is forgotten, so outgoing money is held. Read"
                        + " docs/backup.md before you turn off the switch " + RestoreHold.SWITCH.name() + ".");
            }
            output.one(new Restored(file.toString(), backup.manifest().takenAt(), database));
        }
        return ExitCode.OK;
    }
}
