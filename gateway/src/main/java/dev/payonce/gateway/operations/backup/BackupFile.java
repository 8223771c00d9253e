package dev.payonce.gateway.operations.backup;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.DigestOutputStream;
import java.util.HexFormat;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** A zip of {@code pg_dump}'s archive and a {@link Manifest}. One that is open has been read to its end, and is whole. */
public final class BackupFile implements AutoCloseable {
    private static final String DUMP = "database.dump";
    private static final String MANIFEST = "manifest.json";
    private static final int MAX_MANIFEST_BYTES = 4096;

    interface Dump {
        void writeTo(OutputStream out) throws IOException;
    }

    private final ZipFile zip;
    private final Manifest manifest;

    private BackupFile(ZipFile zip, Manifest manifest) {
        this.zip = zip;
        this.manifest = manifest;
    }

    /** The file is for its owner alone. It appears whole and on disk, or not at all, and replaces nothing. */
    static Manifest write(Path file, Dump dump, Function<String, Manifest> ofDigest) throws IOException {
        Path folder = requireNonNullElse(file.toAbsolutePath().getParent(), file);
        if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            throw ProblemCode.conflict("backup_exists")
                    .refuse(file + " already exists, and a backup never replaces a file.");
        }
        Path draft = Files.createTempFile(folder.toRealPath(), ".payonce-backup-", ".part");
        draft.toFile().deleteOnExit();
        try (var channel = FileChannel.open(draft, StandardOpenOption.WRITE);
                var zip = new ZipOutputStream(new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16));
                var names = FileChannel.open(folder)) {
            zip.setLevel(Deflater.NO_COMPRESSION);
            zip.putNextEntry(new ZipEntry(DUMP));
            var hashed = new DigestOutputStream(zip, Vault.sha256());
            dump.writeTo(hashed);
            Manifest manifest = ofDigest.apply(hex(hashed));
            zip.putNextEntry(new ZipEntry(MANIFEST));
            zip.write(Json.MAPPER.writeValueAsBytes(manifest));
            zip.finish();
            zip.flush();
            channel.force(true);
            Files.move(draft, file);
            names.force(true);
            return manifest;
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    /** Refuses a file that is not a backup, or is damaged or cut short. */
    public static BackupFile open(Path file) throws IOException {
        if (!Files.isRegularFile(file.toRealPath())) {
            throw Refusal.invalid(file.toString(), "is not a file");
        }
        try {
            var zip = new ZipFile(file.toFile());
            try {
                return new BackupFile(zip, verified(zip));
            } catch (IOException | RuntimeException e) {
                zip.close();
                throw e;
            }
        } catch (ZipException | EOFException | JacksonException _) {
            // The parser's own message could quote the key.
            throw damaged(file.toString());
        }
    }

    private static Manifest verified(ZipFile zip) throws IOException {
        JsonNode fields = Json.MAPPER.readTree(entry(zip, MANIFEST).readNBytes(MAX_MANIFEST_BYTES));
        if (fields.path("format").intValue(0) > Manifest.FORMAT) {
            throw Refusal.invalid(zip.getName(), "was written by a newer PayOnce");
        }
        boolean complete = Stream.of("taken_at", "sha256", "master_key", "seal")
                .allMatch(name -> fields.path(name).isString());
        var hashed = new DigestOutputStream(OutputStream.nullOutputStream(), Vault.sha256());
        entry(zip, DUMP).transferTo(hashed);
        if (!complete || !hex(hashed).equals(fields.required("sha256").stringValue())) {
            throw damaged(zip.getName());
        }
        return Json.MAPPER.treeToValue(fields, Manifest.class);
    }

    public Manifest manifest() {
        return manifest;
    }

    /**
     * The master key, once it is proved to be the one that sealed this very dump.
     *
     * @param known the key that the installation already has, which makes a passphrase needless
     */
    public byte[] masterKey(byte @Nullable [] known, @Nullable String passphrase) {
        if (known != null && manifest.isSealedBy(known)) {
            return known;
        }
        // Anyone can write a backup with a key of their own in the clear. Only the passphrase shows whose this one is.
        if (passphrase != null && manifest.salt() == null) {
            throw Refusal.invalid(
                    zip.getName(),
                    "was made without a passphrase. If yours had one, this is not your backup: do not restore it."
                            + " Otherwise leave out --passphrase-file.");
        }
        byte[] own = manifest.openKey(passphrase).orElseThrow(() -> {
            if (manifest.salt() == null) {
                return damaged(zip.getName());
            }
            return passphrase == null
                    ? Refusal.invalid("--passphrase-file", "is needed: this backup's master key is under a passphrase")
                    : Refusal.invalid("The passphrase", "is wrong, or else the backup's manifest is damaged");
        });
        if (known != null) {
            throw ProblemCode.conflict("other_master_key")
                    .refuse(
                            "This installation has another master key than the backup. Remove the setting master_key, or"
                                    + " restore to another data folder.");
        }
        return own;
    }

    InputStream dump() throws IOException {
        return entry(zip, DUMP);
    }

    private static InputStream entry(ZipFile zip, String name) throws IOException {
        ZipEntry entry = zip.getEntry(name);
        if (entry == null) {
            throw damaged(zip.getName());
        }
        return zip.getInputStream(entry);
    }

    private static String hex(DigestOutputStream hashed) {
        return HexFormat.of().formatHex(hashed.getMessageDigest().digest());
    }

    private static Refusal damaged(String file) {
        return Refusal.invalid(file, "is damaged or cut short, or is not a PayOnce backup. Nothing was changed.");
    }

    @Override
    public void close() throws IOException {
        zip.close();
    }
}
