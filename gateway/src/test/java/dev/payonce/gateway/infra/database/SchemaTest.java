package dev.payonce.gateway.infra.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.support.Stage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchemaTest {
    private static final String ONE = "CREATE TABLE one ()";
    private static final String TWO = "CREATE TABLE two ()";
    private static final String THREE = "CREATE TABLE three ()";

    @TempDir
    Path folder;

    /** A release adds its migrations here. To change what one of them made, add a migration. */
    @ParameterizedTest
    @CsvSource(textBlock = """
            V1__payments,       e428c20019ca233a41dfb9256cf8ed1f20fa1be9e10342a13d288334e67dbf4e
            V2__stores,         099a116c3cb071825126dc3ea3fdf7d7e1d65f1ac5fb69ccd27f4321466d2af0
            V3__payouts,        e43ae36346f63b5bf34c224c4e00dfbf73842fb928326e4adbea57762794d881
            V4__reconciliation, 62ef0ed9a363b058f34aeec1034624664c7a2c9f3bb9c8e24599489b3f9892cd
            V5__settlement,     6f591fe6a3a23d5564ad4c3c037be1c78e9ca6176fa23b6fcf1e1497f5672ea7
            V6__accounts,       3a84879073bbc8a6a4c447126c90ae5789b9009a39ec773124208c445204bd32
            V7__wallet,         fb06dd7da476dee59ca88657a7f2f20777d4d9fff85309ed13e77b88afc6342d
            V8__transfers,      28b2ac83e7aa469d18c2aed5d00ffa2c75bb1fdfb7b3f5c41366f035fff6f0ad
            V9__vouchers,       1e1e4513969752a0eaa5d716cbeb724aa740252b1aa46b804e22fdf96558a67c
            V10__cross_border,  5a22f8cd3c39b63515839aee2ffe8c413fdd2bd01b7216908cd564b88110da3a
            V11__changes,       418d5a6575ea9aab38470908d99f048e9e23262e21c911fb3e50f3bdb3dd2381
            V12__retreat,       cf143da75e25af1d005395407285160c72300701c3e952b3f3fe2545495edf6a
            V13__console,       d131bba070c79550e06ecd1da9e6e221fda03dbb62518c46d27ddb6d8b1c69a2
            V14__offline,       f65c074af443f4c1311b833e5d572be8db8531c74e5242ece00ca7551ac6e2d5
            V15__keeping,       07d8cc6f9ea19da5e185bfa2fcea3cd01c4cad89ceefbc18cb4ebb4f5355fcd7
            """)
    void aReleasedMigrationNeverChanges(String name, String sha256) throws IOException, NoSuchAlgorithmException {
        try (InputStream file = Schema.class.getResourceAsStream("/db/" + name + ".sql")) {
            assertThat(file).isNotNull();
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(file.readAllBytes());
            assertThat(HexFormat.of().formatHex(digest)).isEqualTo(sha256);
        }
    }

    @Test
    void aSchemaThatIsNewerOrAlteredIsRefusedAndLeftAsItIs() {
        String url = Stage.emptyDatabase();
        release(url, ONE, TWO).migrate();

        assertRefused(release(url, ONE)::migrate, "schema version 2, which a newer PayOnce wrote");
        assertRefused(release(url, ONE)::requireKnown, "schema version 2, which a newer PayOnce wrote");
        assertRefused(
                release(url, ONE, TWO + "; SELECT 1", THREE)::migrate, "Schema version 2 in this database is not");
        Jdbi.create(url).useHandle(handle -> handle.execute("DELETE FROM flyway_schema_history WHERE version = '1'"));
        assertRefused(release(url, ONE, TWO, THREE)::migrate, "Schema version 1 in this database is not");

        assertThat(tables(url)).containsExactly("one", "two");
    }

    @Test
    void anotherProgramsDatabaseIsRefused() {
        String url = Stage.emptyDatabase();
        Jdbi.create(url).useHandle(handle -> handle.execute(TWO));

        assertRefused(() -> Database.open(url), "tables that PayOnce did not make");

        assertThat(tables(url)).containsExactly("two");
    }

    @Test
    void anUpgradeThatFailsLeavesTheSchemaToTheEarlierRelease() {
        String url = Stage.emptyDatabase();
        release(url, ONE).migrate();

        assertRefused(release(url, ONE, TWO, "SELECT 1 / 0")::migrate, "division by zero");

        release(url, ONE).migrate();
        assertThat(tables(url)).containsExactly("one");
    }

    @Test
    void aRunningNodeStopsAnUpgradeButNotAnotherNodeOfItsOwnRelease() {
        String url = Stage.emptyDatabase();
        release(url, ONE).migrate();

        try (Handle _ = node(url)) {
            release(url, ONE).migrate();
            assertRefused(release(url, ONE, TWO)::migrate, "an earlier PayOnce is using it");
            assertThat(tables(url)).containsExactly("one");
        }

        await().until(() -> sessions(url, "application_name = 'payonce'") == 0);
        release(url, ONE, TWO).migrate();
        assertThat(tables(url)).containsExactly("one", "two");
    }

    @Test
    void aNodeThatStartsDuringAnUpgradeUndoesIt() {
        String url = Stage.emptyDatabase();
        release(url, ONE).migrate();

        try (Handle gate = Jdbi.create(url).open()) {
            CompletableFuture<Void> upgrade = pausedUpgrade(url, gate);
            try (Handle _ = node(url)) {
                gate.rollback();
                assertThatThrownBy(upgrade::join).hasMessageContaining("an earlier PayOnce is using it");
            }
        }

        assertThat(tables(url)).containsExactly("one");
    }

    @Test
    void aNodeThatWaitedForANewerReleasesUpgradeIsRefused() {
        String url = Stage.emptyDatabase();
        release(url, ONE).migrate();

        try (Handle gate = Jdbi.create(url).open()) {
            CompletableFuture<Void> upgrade = pausedUpgrade(url, gate);
            var earlier = CompletableFuture.runAsync(release(url, ONE)::migrate, Thread::startVirtualThread);
            await().until(() -> sessions(url, "query LIKE 'SELECT pg_try_advisory%'") > 0);
            gate.rollback();

            upgrade.join();
            assertThatThrownBy(earlier::join).hasMessageContaining("which a newer PayOnce wrote");
        }
    }

    /** An upgrade that is in the middle of a migration until the gate's transaction ends. */
    private CompletableFuture<Void> pausedUpgrade(String url, Handle gate) {
        gate.begin().execute("LOCK TABLE one");
        var upgrade = CompletableFuture.runAsync(
                release(url, ONE, TWO + "; LOCK TABLE one")::migrate, Thread::startVirtualThread);
        await().until(() -> sessions(url, "wait_event = 'relation'") > 0);
        return upgrade;
    }

    /** A program that has these migrations. */
    private Schema release(String url, String... migrations) {
        try {
            Path files = Files.createTempDirectory(folder, "release");
            for (int i = 0; i < migrations.length; i++) {
                Files.writeString(files.resolve("V" + (i + 1) + "__step.sql"), migrations[i]);
            }
            return new Schema(url, "filesystem:" + files);
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    private static Handle node(String url) {
        return Jdbi.open(Database.dataSource(url));
    }

    private static void assertRefused(Runnable action, String words) {
        assertThatThrownBy(action::run)
                .isInstanceOf(Refusal.class)
                .hasMessageContaining(words)
                .message()
                .doesNotContainIgnoringCase("flyway", "checksum", "repair", "baseline");
    }

    private static int sessions(String url, String condition) {
        return Jdbi.create(url)
                .withHandle(handle -> handle.select(
                                "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND "
                                        + condition)
                        .mapTo(Integer.class)
                        .one());
    }

    private static List<String> tables(String url) {
        return Jdbi.create(url)
                .withHandle(handle -> handle.select("""
                        SELECT tablename FROM pg_tables
                        WHERE schemaname = 'public' AND tablename NOT LIKE 'flyway%' ORDER BY 1""").mapTo(String.class).list());
    }
}
