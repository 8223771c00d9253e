package dev.payonce.gateway.infra.postgres;

import static dev.payonce.gateway.infra.postgres.Clusters.execute;
import static dev.payonce.gateway.infra.postgres.Clusters.postmaster;
import static dev.payonce.gateway.infra.postgres.Clusters.processes;
import static dev.payonce.gateway.infra.postgres.Clusters.query;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class PrivatePostgresTest {
    private static final String AWKWARD_PATH = "奶茶店 'data' \"$HOME\" `x` %s \\/" + "long".repeat(55);
    private static final boolean ROOT = new UnixSystem().getUid() == 0;

    private static Path data;

    @BeforeAll
    static void chooseAnAwkwardFolder(@TempDir Path temp) {
        data = temp.resolve(AWKWARD_PATH);
    }

    @Test
    void keepsDataFromOneRunToTheNextAndLeavesNoProcess() throws IOException, SQLException {
        List<ProcessHandle> processes;
        try (var postgres = PrivatePostgres.start(data)) {
            execute(postgres.jdbcUrl(), "create table kept as select '奶茶' as subject");
            processes = processes(data);
            assertThat(PrivatePostgres.running(data)).contains(postgres.jdbcUrl());
            assertThat(postmaster(data)).matches(Clusters::isRunning);
        }
        assertThat(processes).noneMatch(Clusters::isRunning);
        assertThat(PrivatePostgres.running(data)).isEmpty();

        try (var postgres = PrivatePostgres.start(data)) {
            assertThat(query(postgres.jdbcUrl(), "select subject from kept")).isEqualTo("奶茶");
        }
    }

    @Test
    void staysDurableWhateverTheClustersOwnFilesSay() throws SQLException {
        try (var postgres = PrivatePostgres.start(data)) {
            for (String setting : List.of("fsync", "synchronous_commit", "full_page_writes")) {
                execute(postgres.jdbcUrl(), "alter system set " + setting + " = off");
            }
        }
        try (var postgres = PrivatePostgres.start(data)) {
            assertThat(query(postgres.jdbcUrl(), """
                    select concat_ws(' ', current_setting('fsync'), current_setting('synchronous_commit'),
                        current_setting('full_page_writes'), pg_encoding_to_char(encoding), datcollate)
                    from pg_database where datname = current_database()
                    """)).isEqualTo("on on on UTF8 C");
        }
    }

    @Test
    void admitsOnlyItsPasswordAndOnlyOnLoopback() throws IOException, SQLException {
        try (var postgres = PrivatePostgres.start(data)) {
            String url = postgres.jdbcUrl();

            assertThatThrownBy(() -> execute(url.replace("password=", "password=x"), "select"))
                    .hasMessageContaining("password authentication failed");
            assertThat(query(url, "select string_agg(distinct auth_method, ',') from pg_hba_file_rules"))
                    .isEqualTo("scram-sha-256");
            assertThat(query(url, "show listen_addresses")).isEqualTo("127.0.0.1");
            assertThat(query(url, "show unix_socket_directories")).isEmpty();
            assertThat(permissions(data.resolve("postgres/password"))).isEqualTo("rw-------");
        }
    }

    @Test
    void logsNoParameterOfAFailedStatement() throws SQLException {
        String payCode = "134567890123456789";
        try (var postgres = PrivatePostgres.start(data);
                Connection connection = DriverManager.getConnection(postgres.jdbcUrl());
                PreparedStatement statement = connection.prepareStatement("select cast(? as text)::int")) {
            statement.setString(1, payCode);
            assertThatThrownBy(statement::execute).hasMessageContaining(payCode);
        }
        assertThat(data.resolve("postgres.log"))
                .content()
                .contains("ready to accept")
                .doesNotContain(payCode);
    }

    @Test
    void boundsItsLog(@TempDir Path fresh) throws SQLException {
        try (var postgres = PrivatePostgres.start(fresh)) {
            execute(
                    postgres.jdbcUrl(),
                    "do $$ begin for i in 1..400 loop raise log '%', repeat('x', 10000); end loop; end $$");
        }
        assertThat(fresh.resolve("postgres.log").toFile()).size().isLessThanOrEqualTo(Server.LOG_LIMIT_BYTES);
        assertThat(fresh.resolve("postgres.log.1").toFile()).size().isLessThan(Server.LOG_LIMIT_BYTES + 20_000);
    }

    @Test
    void namesTheVersionThatAClusterNeeds(@TempDir Path old) throws IOException {
        Files.writeString(Files.createDirectory(old.resolve("postgres")).resolve("PG_VERSION"), "99\n");

        assertThatThrownBy(() -> PrivatePostgres.start(old))
                .isInstanceOf(DataFolderException.class)
                .hasMessageStartingWith("The data folder was made by PostgreSQL 99, which is not installed (found ");
    }

    @Test
    void saysWhatToInstallWhenThereIsNoPostgres(@TempDir Path empty) throws IOException {
        try (var gateway = StandInGateway.launch(empty, "env", "PAYONCE_POSTGRES_BIN=" + empty)) {
            assertThat(gateway.nextLine()).startsWith("PostgreSQL 15 or newer is not installed");
        }
    }

    @Test
    void passesOnTheServersReasonForNotStarting(@TempDir Path broken) throws IOException {
        PrivatePostgres.start(broken).close();
        Files.write(broken.resolve("postgres/global/pg_control"), new byte[8192]);

        assertThatThrownBy(() -> PrivatePostgres.start(broken))
                .isInstanceOf(DataFolderException.class)
                .hasMessageContaining("database files are incompatible with server")
                .hasMessageNotContaining("\n");
    }

    @Test
    void underRootTheServerCannotReadTheRestOfTheDataFolder() throws IOException {
        assumeTrue(ROOT);
        try (var postgres = PrivatePostgres.start(data)) {
            Files.writeString(data.resolve("master.key"), "secret");

            assertThatThrownBy(() -> query(postgres.jdbcUrl(), "select pg_read_file('../master.key')"))
                    .hasMessageContaining("Permission denied");
            assertThat(permissions(data)).isEqualTo("rwx------");
        }
    }

    @Test
    void runsAsAnOrdinaryUserWhoStillOwnsTheClusterAfterRootUsedIt(@TempDir Path home)
            throws IOException, SQLException {
        assumeTrue(ROOT, "without root, every other test is this test");
        String[] asNobody = {"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", "env"};
        List<String> probe = new ArrayList<>(List.of(asNobody));
        probe.addAll(List.of(StandInGateway.JAVA.toString(), "--version"));
        assumeTrue(Shell.run(Shell.isolated(probe)).succeeded(), "the JDK is in a private folder");
        List<Path> classPath = new ArrayList<>();
        for (Path entry : StandInGateway.CLASS_PATH) {
            classPath.add(home.resolve(entry.getFileName()));
            Shell.run("cp", "-R", entry.toString(), home.toString()).orThrow();
        }
        Shell.run("chown", "-R", "65534", home.toString()).orThrow();
        Path theirs = home.resolve(AWKWARD_PATH);

        try (var gateway = StandInGateway.launch(theirs, classPath, asNobody)) {
            execute(gateway.awaitUrl(), "create table runs as select 1");
        }
        try (var postgres = PrivatePostgres.start(theirs)) {
            execute(postgres.jdbcUrl(), "insert into runs values (2)");
        }
        try (var gateway = StandInGateway.launch(theirs, classPath, asNobody)) {
            assertThat(query(gateway.awaitUrl(), "select count(*) from runs")).isEqualTo("2");
        }
    }

    private static String permissions(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }
}
