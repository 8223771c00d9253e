package dev.payonce.gateway.infra.postgres;

import static dev.payonce.gateway.infra.postgres.Clusters.eventually;
import static dev.payonce.gateway.infra.postgres.Clusters.execute;
import static dev.payonce.gateway.infra.postgres.Clusters.isRunning;
import static dev.payonce.gateway.infra.postgres.Clusters.pidFile;
import static dev.payonce.gateway.infra.postgres.Clusters.postmaster;
import static dev.payonce.gateway.infra.postgres.Clusters.processes;
import static dev.payonce.gateway.infra.postgres.Clusters.query;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class RecoveryTest {
    private static final String COMMIT_A_ROW = "drop table if exists paid; create table paid as select 1850 as amount";
    private static final String READ_THE_ROW = "select amount from paid";

    @TempDir
    static Path data;

    @Test
    void aKilledGatewayTakesItsServerWithItAndFreesTheFolder() throws IOException, SQLException {
        try (var gateway = StandInGateway.launch(data)) {
            execute(gateway.awaitUrl(), COMMIT_A_ROW);
            List<ProcessHandle> processes = processes(data);

            gateway.kill();

            eventually().until(() -> processes.stream().noneMatch(Clusters::isRunning));
        }
        assertRecovers();
    }

    @Test
    void replacesAnOrphanedServer() throws IOException, SQLException {
        try (var gateway = StandInGateway.launch(data)) {
            execute(gateway.awaitUrl(), COMMIT_A_ROW);
            ProcessHandle orphan = postmaster(data);
            ProcessHandle tether = orphan.parent().orElseThrow();
            tether.children().filter(child -> !child.equals(orphan)).forEach(ProcessHandle::destroyForcibly);
            gateway.kill();
            tether.destroyForcibly();
            assertThat(PrivatePostgres.running(data)).isPresent();

            assertRecovers();

            assertThat(isRunning(orphan)).isFalse();
        }
    }

    @Test
    void recoversWhenEverythingIsKilledAtOnce() throws IOException, SQLException {
        killEverythingAfterACommit();

        assertRecovers();
    }

    @Test
    void leavesAloneAProcessThatWasGivenTheOldServersPid(@TempDir Path other) throws IOException, SQLException {
        killEverythingAfterACommit();
        try (var neighbour = PrivatePostgres.start(other)) {
            ProcessHandle heir = postmaster(other);
            Files.writeString(
                    pidFile(data), Files.readString(pidFile(data)).replaceFirst("\\d+", Long.toString(heir.pid())));
            assertThat(PrivatePostgres.running(data)).isEmpty();

            assertRecovers();

            assertThat(postmaster(other)).isEqualTo(heir);
            assertThat(query(neighbour.jdbcUrl(), "select 1")).isEqualTo("1");
        }
    }

    @Test
    void recoversFromAnEmptyPidFile() throws IOException, SQLException {
        killEverythingAfterACommit();
        Files.writeString(pidFile(data), "");

        assertRecovers();
    }

    @Test
    void refusesToTakeOverFromAServerStartedByHand() throws IOException {
        PrivatePostgres.start(data).close();
        var cluster = new Cluster(data);
        Account account = Account.forCluster(cluster.folder());
        String program = Installation.ofVersion(cluster.majorVersion(), Installation.findAll(account))
                .program("postgres");
        List<String> command = List.of(
                program,
                "-D",
                account.pathTo(cluster.folder()),
                "-h",
                "127.0.0.1",
                "-k",
                "",
                "-p",
                Integer.toString(PrivatePostgres.freePort()));
        Process byHand = account.tethered(cluster.folder(), command).start();
        try {
            eventually()
                    .until(() -> PidFile.read(cluster).filter(PidFile::ready).isPresent());

            assertThatThrownBy(() -> PrivatePostgres.start(data)).hasMessageContaining("no gateway started");
            assertThat(pidFile(data)).exists();
        } finally {
            byHand.getOutputStream().close();
            byHand.onExit().join();
        }
    }

    @Test
    void startsAKilledServerAgainAtTheSameUrl() throws IOException, SQLException {
        try (var postgres = PrivatePostgres.start(data)) {
            execute(postgres.jdbcUrl(), COMMIT_A_ROW);
            ProcessHandle killed = postmaster(data);

            killed.destroyForcibly();

            eventually().until(() -> !isRunning(killed));
            eventually()
                    .ignoreExceptionsInstanceOf(SQLException.class)
                    .until(() -> query(postgres.jdbcUrl(), READ_THE_ROW), "1850"::equals);
        }
    }

    @Test
    void startsAfreshAfterAKillInTheMiddleOfInitdb(@TempDir Path fresh) throws IOException, SQLException {
        try (var gateway = StandInGateway.launch(fresh)) {
            eventually()
                    .until(() -> children(fresh).stream()
                                    .anyMatch(draft -> Files.exists(draft.resolve("cluster/global/pg_control")))
                            || Files.exists(fresh.resolve("postgres")));
            List<ProcessHandle> initdb = gateway.process().descendants().toList();
            gateway.kill();
            initdb.forEach(ProcessHandle::destroyForcibly);
        }
        try (var postgres = PrivatePostgres.start(fresh)) {
            assertThat(query(postgres.jdbcUrl(), "select 1")).isEqualTo("1");
        }
        assertThat(children(fresh))
                .noneMatch(child -> child.getFileName().toString().contains("draft"));
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void ctrlCReachesTheServerOnlyAfterTheGatewayHasDrained() throws IOException {
        try (var gateway = StandInGateway.launch(data, "setsid")) {
            gateway.awaitUrl();
            List<ProcessHandle> processes = processes(data);

            // TERM follows because a JVM started in the background ignores INT.
            Shell.run(
                    "bash",
                    "-c",
                    "kill -INT -- -$0; kill -TERM -- -$0",
                    Long.toString(gateway.process().pid()));

            assertThat(gateway.nextLine()).isEqualTo("drained");
            gateway.process().onExit().join();
            assertThat(processes).noneMatch(Clusters::isRunning);
        }
    }

    private static void killEverythingAfterACommit() throws IOException, SQLException {
        try (var gateway = StandInGateway.launch(data)) {
            execute(gateway.awaitUrl(), COMMIT_A_ROW);
            List<ProcessHandle> processes = processes(data);
            Shell.run(
                            "bash",
                            "-c",
                            "kill -KILL $0 $1",
                            Long.toString(postmaster(data).pid()),
                            Long.toString(gateway.process().pid()))
                    .orThrow();
            processes.forEach(ProcessHandle::destroyForcibly);
        }
        assertThat(pidFile(data)).exists();
    }

    private static void assertRecovers() throws SQLException {
        try (var _ = DataFolder.lock(data);
                var postgres = PrivatePostgres.start(data)) {
            assertThat(query(postgres.jdbcUrl(), READ_THE_ROW)).isEqualTo("1850");
        }
    }

    private static List<Path> children(Path folder) throws IOException {
        try (Stream<Path> children = Files.list(folder)) {
            return children.toList();
        }
    }
}
