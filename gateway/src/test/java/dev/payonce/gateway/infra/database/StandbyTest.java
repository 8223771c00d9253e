package dev.payonce.gateway.infra.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.payonce.gateway.infra.postgres.PrivatePostgres;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A primary whose synchronous standby is away. What only the primary has, a failover will lose. */
class StandbyTest {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final Bulk<String> NOTE =
            Bulk.of(String.class).text("name", name -> name).insertInto("note");

    @Test
    void aCommitThatTheStandbyLacksIsNeitherActedOnNorReadByANewConnection(@TempDir Path folder) {
        try (var postgres = PrivatePostgres.start(folder);
                Handle operator = Jdbi.open(postgres.jdbcUrl())) {
            try (Database database = Database.open(postgres.jdbcUrl());
                    var commits = new Commits(database)) {
                operator.execute("CREATE TABLE note (name text)");
                await().atMost(PATIENCE).ignoreExceptions().until(() -> commits.commit(new Change().add(NOTE, "safe")));
                waitFor(operator, "absent");

                var sent = new AtomicBoolean();
                CompletableFuture<Boolean> commit =
                        commits.submit(new Change().add(NOTE, "doubtful").afterCommit(() -> sent.set(true)));
                await().atMost(PATIENCE).until(() -> cancelWaits(operator, "COMMIT"));

                assertThatThrownBy(commit::join).hasCauseInstanceOf(DatabaseFailure.class);
                assertThat(sent).isFalse();
            }

            // The row is now visible on the primary, as it would be after a crash and a recovery.
            assertThat(notes(operator)).contains("doubtful");
            try (Database database = Database.open(postgres.jdbcUrl())) {
                assertThatThrownBy(() -> database.ahead(StandbyTest::notes)).isInstanceOf(DatabaseFailure.class);

                waitFor(operator, "");
                await().atMost(PATIENCE)
                        .ignoreExceptions()
                        .until(() -> database.ahead(StandbyTest::notes).contains("doubtful"));
            }
        }
    }

    /** Returns once commits wait for that standby, which they do only after the checkpointer has read the setting. */
    private static void waitFor(Handle operator, String standby) {
        operator.execute("ALTER SYSTEM SET synchronous_standby_names = '" + standby + "'");
        operator.execute("SELECT pg_reload_conf()");
        await().atMost(PATIENCE)
                .until(() -> operator.select("SHOW synchronous_standby_names")
                        .mapTo(String.class)
                        .one()
                        .equals(standby));
        operator.execute("CHECKPOINT");
        operator.execute("CHECKPOINT");
    }

    private static boolean cancelWaits(Handle operator, String statement) {
        return !operator.select(
                        "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep' AND query = ?",
                        statement)
                .mapTo(Boolean.class)
                .list()
                .isEmpty();
    }

    private static List<String> notes(Handle handle) {
        return handle.select("SELECT name FROM note").mapTo(String.class).list();
    }
}
