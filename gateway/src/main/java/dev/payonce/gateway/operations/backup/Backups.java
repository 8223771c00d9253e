package dev.payonce.gateway.operations.backup;

import dev.payonce.gateway.infra.database.KeyFence;
import dev.payonce.gateway.infra.database.Schema;
import dev.payonce.gateway.infra.database.Select;
import dev.payonce.gateway.infra.database.Unmigrated;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.postgres.Dumps;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import org.jdbi.v3.core.HandleCallback;
import org.jspecify.annotations.Nullable;

/** Backs up, or fills, one database. It is never migrated here, so a new release can back up before it upgrades. */
public record Backups(String jdbcUrl) {
    private static final String VERSION = "SELECT current_setting('server_version_num')::int / 10000";

    // Citus reads each worker at a moment of its own.
    private static final String DISTRIBUTED_AND_IN_USE = """
            SELECT EXISTS (SELECT FROM pg_extension WHERE extname = 'citus') AND EXISTS (
                SELECT FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'payonce')""";

    private static final String HAS_TABLES = """
            SELECT EXISTS (
                SELECT FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
                WHERE relkind IN ('r', 'p') AND nspname !~ '^pg_' AND nspname <> 'information_schema'
                  AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = c.oid AND deptype = 'e'))""";

    /** Writes the database as of one moment. The gateway goes on meanwhile. */
    public Manifest write(Path file, byte[] masterKey, @Nullable String passphrase) throws IOException {
        Schema.of(jdbcUrl).requireKnown();
        return Unmigrated.ask(jdbcUrl, handle -> {
            // Or a rotation could come between this check and the snapshot, and the file would hold the wrong key.
            handle.execute("SET idle_session_timeout = 0");
            KeyFence.share(handle);
            Vault.of(masterKey).requireOwns(handle);
            return dump(file, masterKey, passphrase);
        });
    }

    private Manifest dump(Path file, byte[] masterKey, @Nullable String passphrase) throws IOException {
        if (holds(DISTRIBUTED_AND_IN_USE)) {
            throw ProblemCode.conflict("no_common_snapshot")
                    .refuse(
                            "Citus has no snapshot across its workers. Stop the gateways first, or use its restore points.");
        }
        int version = version();
        Dumps dumps = Dumps.of(jdbcUrl, version);
        // Taken before the snapshot, so nothing older than this is missing.
        Instant takenAt = ask(handle ->
                Select.on(handle, "SELECT date_trunc('second', now()) AS at").one(row -> row.time("at")));
        return BackupFile.write(
                file, dumps::write, sha256 -> Manifest.of(takenAt, version, sha256, masterKey, passphrase));
    }

    /** Fills an empty database in one transaction, which also marks it for the {@link PostRestore}. */
    public void fillFrom(BackupFile backup) throws IOException {
        if (holds(HAS_TABLES)) {
            throw ProblemCode.conflict("not_empty")
                    .refuse("The database already has tables, and a restore never overwrites. Name an empty one.");
        }
        int version = version();
        Manifest manifest = backup.manifest();
        if (version < manifest.postgres() || !holds("SELECT current_setting('server_encoding') = 'UTF8'")) {
            throw Refusal.invalid("database", "must be PostgreSQL " + manifest.postgres() + " or newer, in UTF8");
        }
        try (InputStream dump = backup.dump()) {
            Dumps.of(jdbcUrl, version).load(dump, PostRestore.mark(manifest.takenAt()));
        }
    }

    private int version() {
        return ask(handle -> handle.select(VERSION).mapTo(Integer.class).one());
    }

    private boolean holds(String question) {
        return ask(handle -> handle.select(question).mapTo(Boolean.class).one());
    }

    private <T> T ask(HandleCallback<T, RuntimeException> question) {
        return Unmigrated.ask(jdbcUrl, question);
    }

    @Override
    public String toString() {
        return "[backups]";
    }
}
