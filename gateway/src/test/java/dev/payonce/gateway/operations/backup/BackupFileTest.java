package dev.payonce.gateway.operations.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.gateway.infra.postgres.Dumps;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.infra.value.Tokens;
import dev.payonce.gateway.support.Stage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupFileTest {
    private static final byte[] KEY = Stage.masterKey();
    private static final byte[] DUMP = "the rows".getBytes(UTF_8);
    private static final Instant TAKEN_AT = Instant.parse("2027-03-01T00:00:00Z");

    @TempDir
    private Path folder;

    @Test
    void aFileThatIsCutAnywhereIsRefusedAndNoChangedByteGoesUnnoticed() throws IOException {
        byte[] whole = Files.readAllBytes(write(DUMP, null));
        Path damaged = folder.resolve("damaged");
        for (int at = 0; at < whole.length; at++) {
            Files.write(damaged, Arrays.copyOf(whole, at));
            assertThatThrownBy(() -> BackupFile.open(damaged)).hasMessageContaining("damaged or cut short");

            byte[] changed = whole.clone();
            changed[at] ^= 1;
            try (var backup = BackupFile.open(Files.write(damaged, changed))) {
                // Such a byte is one of the zip's own, such as a time.
                assertThat(backup.masterKey(null, null)).isEqualTo(KEY);
                assertThat(backup.manifest().takenAt()).isEqualTo(TAKEN_AT);
                assertThat(backup.dump()).hasBinaryContent(DUMP);
            } catch (Refusal refusal) {
                assertThat(refusal).hasMessageStartingWith(damaged.toString());
            }
        }
    }

    @Test
    void aKeyUnderAPassphraseOpensByThatOrByTheKeyItself() throws IOException {
        Path file = write(DUMP, "口令 of some length");
        assertThat(new String(Files.readAllBytes(file), UTF_8))
                .doesNotContain(Base64.getEncoder().encodeToString(KEY));
        try (var backup = BackupFile.open(file)) {
            assertThat(backup.masterKey(KEY, null)).isEqualTo(KEY);
            assertThatThrownBy(() -> backup.masterKey(null, null)).hasMessageContaining("--passphrase-file is needed");
            assertThatThrownBy(() -> backup.masterKey(null, "another")).hasMessageContaining("is wrong");
        }
    }

    @Test
    void aPassphraseRefusesABackupThatWasNotMadeWithOne() throws IOException {
        try (var swapped = BackupFile.open(write(DUMP, null))) {
            assertThatThrownBy(() -> swapped.masterKey(null, "口令 of some length"))
                    .hasMessageContaining("was made without a passphrase");
        }
    }

    @Test
    void anInstallationWithAnotherKeyIsRefusedBothWays() throws IOException {
        try (var backup = BackupFile.open(write(DUMP, null))) {
            assertThatThrownBy(() -> backup.masterKey(new byte[32], null)).hasMessageContaining("another master key");
        }
        assertThatThrownBy(() -> new Backups(Stage.jdbcUrl()).write(folder.resolve("other"), new byte[32], null))
                .hasMessageContaining("is not the key");
    }

    @Test
    void aBackupThatFailsLeavesNoFile() {
        assertThatThrownBy(() -> BackupFile.write(
                        folder.resolve("backup"),
                        out -> {
                            out.write(DUMP);
                            throw new IOException("No space left");
                        },
                        _ -> null))
                .hasMessage("No space left");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void aLoadThatFailsHalfwayLeavesTheDatabaseEmpty() throws IOException {
        String source = Stage.emptyDatabase();
        Jdbi.create(source)
                .useHandle(handle -> handle.execute(
                        "CREATE TABLE numbers AS SELECT n, md5(n::text) FROM generate_series(1, 5000) n"));
        var dump = new ByteArrayOutputStream();
        Dumps.of(
                        source,
                        Jdbi.create(source)
                                .withHandle(handle -> handle.select(
                                                "SELECT current_setting('server_version_num')::int / 10000")
                                        .mapTo(Integer.class)
                                        .one()))
                .write(dump);
        var target = new Backups(Stage.emptyDatabase());

        // The whole of it fails at the very end, for want of the table that takes the mark.
        for (var failure : Map.of(dump.size() / 2, "pg_restore failed", dump.size(), "psql failed")
                .entrySet()) {
            try (var backup = BackupFile.open(write(Arrays.copyOf(dump.toByteArray(), failure.getKey()), null))) {
                assertThatThrownBy(() -> target.fillFrom(backup)).hasMessageStartingWith(failure.getValue());
            }
        }
        assertThat(Jdbi.create(target.jdbcUrl())
                        .<String, RuntimeException>withHandle(
                                handle -> handle.select("SELECT to_regclass('numbers')::text")
                                        .mapTo(String.class)
                                        .one()))
                .isNull();
    }

    private Path write(byte[] dump, String passphrase) throws IOException {
        Path file = folder.resolve(Tokens.random(8));
        BackupFile.write(file, out -> out.write(dump), sha256 -> Manifest.of(TAKEN_AT, 15, sha256, KEY, passphrase));
        return file;
    }
}
