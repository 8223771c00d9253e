package dev.payonce.gateway.operations.backup;

import dev.payonce.gateway.infra.postgres.Dumps;
import dev.payonce.gateway.support.Stage;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import org.jdbi.v3.core.Jdbi;

/** What a later release would leave behind. */
public final class NewerRelease {
    private NewerRelease() {}

    public static void migrate(String jdbcUrl) {
        Jdbi.create(jdbcUrl).useHandle(handle -> handle.execute("""
                INSERT INTO flyway_schema_history (installed_rank, version, description, type, script, installed_by, execution_time, success)
                VALUES (999, '999', 'later', 'SQL', 'V999__later.sql', 'later', 0, true)"""));
    }

    public static void backUp(String jdbcUrl, Path file) throws IOException {
        int version = Jdbi.create(jdbcUrl)
                .withHandle(handle -> handle.select("SELECT current_setting('server_version_num')::int / 10000")
                        .mapTo(Integer.class)
                        .one());
        BackupFile.write(
                file,
                Dumps.of(jdbcUrl, version)::write,
                sha256 -> Manifest.of(Instant.now(), version, sha256, Stage.masterKey(), null));
    }
}
