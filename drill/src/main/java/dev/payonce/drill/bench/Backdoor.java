package dev.payonce.drill.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.payonce.drill.rig.Deployment;
import dev.payonce.drill.rig.Task;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.postgresql.PGConnection;

/** The one way in which the benchmark goes behind the API: SQL on the demo's own database. */
record Backdoor(Deployment deployment) {
    private static final String SESSION =
            "SET work_mem = '256MB'; SET maintenance_work_mem = '768MB'; SET max_parallel_maintenance_workers = 0";

    private interface Work {
        void run(Statement statement) throws SQLException, IOException;
    }

    /** The statements of {@code resources/bench/NAME.sql}, which blank lines part. */
    static List<String> script(String name) throws IOException {
        try (InputStream file = requireNonNull(Backdoor.class.getResourceAsStream("/bench/" + name + ".sql"))) {
            return List.of(new String(file.readAllBytes(), UTF_8).split("\n\n", -1));
        }
    }

    void execute(String sql) throws IOException {
        with(statement -> statement.execute(sql));
    }

    /** Holds the rows that the query locks while the task runs. */
    void whileLocked(String query, Task task) throws IOException, InterruptedException {
        try (var connection = DriverManager.getConnection(deployment.databaseUrl());
                Statement statement = connection.createStatement()) {
            statement.execute("BEGIN; " + query);
            task.run();
        } catch (SQLException e) {
            throw new IOException("locking failed: " + e.getMessage(), e);
        }
    }

    /** In their order, but as many at once as there are cores. */
    void executeAll(List<String> statements) throws IOException, InterruptedException {
        Together.each(
                statements.size(), Runtime.getRuntime().availableProcessors(), index -> execute(statements.get(index)));
    }

    /** The first column of each row. */
    List<String> texts(String sql) throws IOException {
        var texts = new ArrayList<String>();
        with(statement -> {
            try (ResultSet rows = statement.executeQuery(sql)) {
                while (rows.next()) {
                    texts.add(rows.getString(1));
                }
            }
        });
        return texts;
    }

    long number(String sql) throws IOException {
        return Long.parseLong(texts(sql).getFirst());
    }

    void copy(String query, OutputStream out) throws IOException {
        with(statement -> statement
                .getConnection()
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyOut("COPY (" + query + ") TO STDOUT", out));
    }

    private void with(Work work) throws IOException {
        try (var connection = DriverManager.getConnection(deployment.databaseUrl());
                Statement statement = connection.createStatement()) {
            statement.execute(SESSION);
            work.run(statement);
        } catch (SQLException e) {
            throw new IOException("seeding failed: " + e.getMessage(), e);
        }
    }
}
