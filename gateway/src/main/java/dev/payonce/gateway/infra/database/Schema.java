package dev.payonce.gateway.infra.database;

import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.CoreErrorCode;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.MigrationInfo;
import org.flywaydb.core.api.MigrationInfoService;
import org.flywaydb.core.api.MigrationState;
import org.flywaydb.core.api.callback.BaseCallback;
import org.flywaydb.core.api.callback.Context;
import org.flywaydb.core.api.callback.Event;
import org.jspecify.annotations.Nullable;

/**
 * The migrations. An upgrade applies all that are pending or none, and never while another process is using the
 * database. Every failure is told in PayOnce's own words, since an operator has none of Flyway's commands.
 */
public final class Schema {
    private static final String MANUAL = " See docs/upgrading.md.";

    private final Flyway flyway;

    Schema(String jdbcUrl, String... locations) {
        flyway = Flyway.configure()
                .dataSource(Database.whileStarting(jdbcUrl))
                .locations(locations)
                .validateOnMigrate(false)
                .group(true)
                .lockRetryCount(-1)
                .callbacks(new NoOtherProcess())
                .load();
    }

    public static Schema of(String jdbcUrl) {
        return new Schema(jdbcUrl, "classpath:db");
    }

    /** Refuses a schema that is newer than this program's, or that no release made. It changes nothing. */
    public void requireKnown() {
        try {
            knownVersion();
        } catch (FlywayException e) {
            throw explained(e, "The schema's version could not be read");
        }
    }

    void migrate() {
        try {
            String seen = knownVersion();
            // Whoever migrated while this process waited for its turn may have been a newer release.
            if (!Objects.equals(seen, flyway.migrate().initialSchemaVersion)) {
                knownVersion();
            }
        } catch (FlywayException e) {
            throw explained(e, "The schema could not be brought up to date, and is as it was");
        }
    }

    /** Null for an empty database. */
    private @Nullable String knownVersion() {
        MigrationInfoService history = flyway.info();
        List<MigrationInfo> all =
                Arrays.stream(history.all()).filter(MigrationInfo::isVersioned).toList();
        MigrationInfo current = history.current();
        if (current != null && current.getState() == MigrationState.FUTURE_SUCCESS) {
            throw ProblemCode.conflict("schema_newer")
                    .refuse("This database is at schema version " + current.getVersion()
                            + ", which a newer PayOnce wrote."
                            + " Run that release or a later one. To go back, restore a backup from before the upgrade."
                            + MANUAL);
        }
        for (MigrationInfo migration : all) {
            if (!isAsReleased(migration)) {
                throw ProblemCode.conflict("schema_altered")
                        .refuse("Schema version " + migration.getVersion()
                                + " in this database is not the one that PayOnce"
                                + " released: a development build made it, or its history was edited. Run the build"
                                + " that made it, restore a backup that a release made, or start a new installation"
                                + " with another --data or --database." + MANUAL);
            }
        }
        return current == null ? null : current.getVersion().toString();
    }

    private static boolean isAsReleased(MigrationInfo migration) {
        return migration.getState() == MigrationState.PENDING
                || (migration.getState() == MigrationState.SUCCESS
                        && migration.isChecksumMatching()
                        && migration.isDescriptionMatching());
    }

    private static RuntimeException explained(FlywayException failure, String what) {
        if (failure.getErrorCode() == CoreErrorCode.NON_EMPTY_SCHEMA_WITHOUT_SCHEMA_HISTORY_TABLE) {
            return ProblemCode.conflict("schema_foreign")
                    .refuse("This database has tables that PayOnce did not make. Name an empty database.");
        }
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof Refusal refusal) {
                return refusal;
            }
            if (cause instanceof SQLException sql) {
                return ProblemCode.conflict("migration_failed")
                        .refuse(what + ". Put this right and try again: "
                                + String.valueOf(sql.getMessage()).strip() + "." + MANUAL);
            }
        }
        return failure;
    }

    /**
     * A running node of the earlier release would go on writing by its own rules. It is looked for after a migration as
     * well as before, since one that starts meanwhile finds the schema that it knows and only waits for its turn.
     */
    private static final class NoOtherProcess extends BaseCallback {
        private static final String OTHERS = """
                SELECT string_agg(DISTINCT coalesce(host(client_addr), 'an unknown address'), ', ') FROM pg_stat_activity
                WHERE datname = current_database() AND application_name = '%s'""".formatted(Database.APPLICATION);

        @Override
        public boolean supports(Event event, Context context) {
            return event == Event.BEFORE_EACH_MIGRATE || event == Event.AFTER_EACH_MIGRATE;
        }

        @Override
        public void handle(Event event, Context context) {
            try (Statement statement = context.getConnection().createStatement()) {
                statement.execute("SELECT pg_stat_clear_snapshot()");
                try (ResultSet row = statement.executeQuery(OTHERS)) {
                    String addresses = row.next() ? row.getString(1) : null;
                    if (addresses != null) {
                        throw ProblemCode.conflict("earlier_release_running")
                                .refuse(
                                        "This release must upgrade the database, but an earlier PayOnce is using it from "
                                                + addresses + ". Nothing was changed. Stop every node, then try again."
                                                + MANUAL);
                    }
                }
            } catch (SQLException e) {
                throw new FlywayException(e);
            }
        }
    }
}
