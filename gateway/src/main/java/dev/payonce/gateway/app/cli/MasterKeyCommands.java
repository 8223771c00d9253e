package dev.payonce.gateway.app.cli;

import dev.payonce.gateway.app.cli.MasterKeyRotation.Rotated;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "master-key", description = "Replaces the master key, as after a leak.")
final class MasterKeyCommands {
    @Command(name = "rotate", description = "Encrypts every stored secret under a new key. Stop every node first.")
    void rotate(
            @Option(
                            names = "--new-key-file",
                            paramLabel = "FILE",
                            description = "Holds the new key: 32 bytes in Base64. Default: a random one."
                                    + " It is needed if master_key is a setting.")
                    @Nullable
                    Path newKeyFile,
            @Mixin Why why,
            @Mixin Location location,
            @Mixin Output output)
            throws IOException {
        Settings settings = location.settings();
        MasterKey chosen = newKeyFile == null ? null : MasterKey.readDurably(newKeyFile);
        try (var lifetime = new Lifetime()) {
            Rotated rotated = new MasterKeyRotation(
                            settings, Installation.open(lifetime, settings).url())
                    .run(why.author(), chosen);
            output.one(rotated);
            if (rotated.replayed()) {
                System.err.println(
                        "An earlier run gave the database this key. If it has leaked since, rotate to another.");
            }
        }
        System.err.println((settings.masterKey() == null
                        ? "Give " + settings.folder().masterKey() + " to any other node"
                        : "Set master_key to the contents of " + newKeyFile + " on every node")
                + ", start the gateway and take a backup. Wallet links must be given out again. docs/master-key.md"
                + " lists the secrets that the old key could open, which must be replaced in turn.");
    }
}
