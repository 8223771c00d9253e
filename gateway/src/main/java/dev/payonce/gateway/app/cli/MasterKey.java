package dev.payonce.gateway.app.cli;

import static java.util.Objects.requireNonNull;

import dev.payonce.gateway.app.Areas;
import dev.payonce.gateway.core.webhook.Targets;
import dev.payonce.gateway.infra.database.KeyFence;
import dev.payonce.gateway.infra.database.Unmigrated;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.value.Refusal;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Base64;

/** The key that a database's secrets are encrypted with. */
final class MasterKey {
    private static final String REMEDY = " Restore master.key from the first node's data folder or from a backup,"
            + " or give its contents as the setting master_key.";

    private final String origin;
    private final byte[] bytes;

    private MasterKey(String origin, byte[] bytes) {
        this.origin = origin;
        this.bytes = bytes;
    }

    static MasterKey parse(String origin, String base64) {
        if (!base64.matches("[A-Za-z0-9+/]{43}=?")) {
            throw Refusal.invalid(origin, "must be 32 bytes in Base64, as from: openssl rand -base64 32");
        }
        return new MasterKey(origin, Base64.getDecoder().decode(base64));
    }

    static MasterKey random() {
        byte[] key = new byte[Vault.KEY_BYTES];
        new SecureRandom().nextBytes(key);
        return new MasterKey("The new key", key);
    }

    /** The folder's key. One is made only for a database that has never had one. */
    static MasterKey of(Folder folder, DatabaseUrl database) throws IOException {
        Path file = folder.masterKey();
        finishRotation(folder, database);
        if (Files.notExists(file) && !database.installed()) {
            save(folder, random().bytes);
        }
        if (Files.notExists(file)) {
            throw Refusal.invalid(
                    file.toString(), "is missing, and this database's secrets were encrypted with it." + REMEDY);
        }
        return read(folder);
    }

    /** A key that the folder already has is never replaced. */
    static void save(Folder folder, byte[] key) throws IOException {
        folder.writeOnce(folder.masterKey(), Base64.getEncoder().encodeToString(key));
    }

    /** Takes up the key of a rotation that was cut off after its commit. False if there was none. */
    static boolean finishRotation(Folder folder, DatabaseUrl database) throws IOException {
        Path next = folder.nextMasterKey();
        return Files.exists(next)
                && database.installed()
                && Unmigrated.ask(database.jdbc(), handle -> {
                    KeyFence.share(handle);
                    try {
                        boolean committed = read(next).vault().owns(handle);
                        if (committed) {
                            folder.rename(next, folder.masterKey());
                        }
                        return committed;
                    } catch (NoSuchFileException _) {
                        // Another command has just done this.
                        return true;
                    }
                });
    }

    static MasterKey read(Folder folder) throws IOException {
        return read(folder.masterKey());
    }

    /** For a key that data is about to depend on, in a file that may have been written a moment ago. */
    static MasterKey readDurably(Path file) throws IOException {
        Path real = file.toRealPath();
        if (!Files.isRegularFile(real)) {
            throw Refusal.invalid(file.toString(), "is not a file");
        }
        Folder.sync(real);
        Folder.sync(requireNonNull(real.getParent()));
        return read(file);
    }

    private static MasterKey read(Path file) throws IOException {
        return parse(file.toString(), SmallFile.text(file).strip());
    }

    void write(Folder folder, Path file) throws IOException {
        folder.write(file, Base64.getEncoder().encodeToString(bytes));
    }

    Vault vault() {
        return Vault.of(bytes);
    }

    byte[] bytes() {
        return bytes.clone();
    }

    Areas unlock(DatabaseUrl database, URI publicUrl, Targets webhookTargets) {
        try {
            return new Areas(database.jdbc(), bytes, publicUrl, webhookTargets);
        } catch (Refusal refusal) {
            throw refusal.facts().containsValue("master_key")
                    ? Refusal.invalid(origin, "is not the key that this database was set up with." + REMEDY)
                    : refusal;
        }
    }
}
