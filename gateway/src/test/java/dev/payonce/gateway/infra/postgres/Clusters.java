package dev.payonce.gateway.infra.postgres;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;

/** What the tests do to a running cluster from outside. */
final class Clusters {
    private Clusters() {}

    static void execute(String url, String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    static String query(String url, String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(sql)) {
            row.next();
            return row.getString(1);
        }
    }

    static Path pidFile(Path data) {
        return data.resolve("postgres/postmaster.pid");
    }

    static ProcessHandle postmaster(Path data) throws IOException {
        return ProcessHandle.of(Long.parseLong(Files.readAllLines(pidFile(data)).getFirst()))
                .orElseThrow();
    }

    /** The script that tethers the server, and all below it. */
    static List<ProcessHandle> processes(Path data) throws IOException {
        ProcessHandle tether = postmaster(data).parent().orElseThrow();
        return Stream.concat(Stream.of(tether), tether.descendants()).toList();
    }

    /** Unlike {@link ProcessHandle#isAlive}, false for a process that has ended but is not yet reaped. */
    static boolean isRunning(ProcessHandle process) {
        return process.info().commandLine().filter(line -> !line.isBlank()).isPresent();
    }

    static ConditionFactory eventually() {
        return await().pollInterval(Duration.ofMillis(20)).atMost(Duration.ofMinutes(1));
    }
}
