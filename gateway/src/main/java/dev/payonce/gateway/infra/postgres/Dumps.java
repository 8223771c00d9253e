package dev.payonce.gateway.infra.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import org.postgresql.Driver;

/** Runs {@code pg_dump}, {@code pg_restore} and {@code psql} on one database. No password is on a command line. */
public final class Dumps {
    private static final int MAX_COMPLAINT_BYTES = 2000;

    /** The driver's settings that libpq also has, and the variables that it takes them from. */
    private static final Map<String, String> VARIABLES = Map.of(
            "PGHOST", "PGHOST",
            "PGPORT", "PGPORT",
            "PGDBNAME", "PGDATABASE",
            "user", "PGUSER",
            "password", "PGPASSWORD",
            "sslmode", "PGSSLMODE",
            "sslrootcert", "PGSSLROOTCERT",
            "sslcert", "PGSSLCERT",
            "sslkey", "PGSSLKEY",
            "requireAuth", "PGREQUIREAUTH");

    private final Installation programs;
    private final Map<String, String> connection;

    private Dumps(Installation programs, Map<String, String> connection) {
        this.programs = programs;
        this.connection = connection;
    }

    /** Takes the oldest programs that can read the server, since what newer ones write may not load back into it. */
    public static Dumps of(String jdbcUrl, int serverVersion) throws IOException {
        Installation programs = Installation.findClients().stream()
                .filter(each -> each.majorVersion() >= serverVersion)
                .min(Comparator.comparingInt(Installation::majorVersion))
                .orElseThrow(() -> new IOException("The client programs of PostgreSQL " + serverVersion
                        + " are not installed. Install them, or set PAYONCE_POSTGRES_BIN to their folder."));
        return new Dumps(programs, variables(jdbcUrl));
    }

    static Map<String, String> variables(String jdbcUrl) {
        Properties url = requireNonNull(Driver.parseURL(jdbcUrl, null));
        var variables = new HashMap<>(Map.of("PGCONNECT_TIMEOUT", "10", "PGAPPNAME", "payonce backup"));
        if (url.containsKey("ssl") && !url.getProperty("ssl").equalsIgnoreCase("false")) {
            variables.put("PGSSLMODE", "verify-full");
        }
        VARIABLES.forEach((setting, variable) -> {
            if (url.containsKey(setting)) {
                variables.put(variable, url.getProperty(setting));
            }
        });
        variables.compute("PGHOST", (_, hosts) -> requireNonNull(hosts).replaceAll("[\\[\\]]", ""));
        if (url.getProperty("targetServerType", "").equals("primary")) {
            variables.put("PGTARGETSESSIONATTRS", "primary");
        }
        if (url.containsKey("currentSchema")) {
            variables.put("PGOPTIONS", "-c search_path=" + url.getProperty("currentSchema"));
        }
        return variables;
    }

    /** Writes an archive of one snapshot. It names no role and no extension, so it loads into any server. */
    public void write(OutputStream out) throws IOException {
        try (Run dump = start(
                "pg_dump",
                "--format=custom",
                "--compress=1",
                "--extension=plpgsql",
                "--no-blobs",
                "--no-unlogged-table-data",
                "--lock-wait-timeout=60s")) {
            dump.process().getInputStream().transferTo(out);
            dump.requireSuccess();
        }
    }

    /**
     * Loads the archive, and then runs {@code lastSql}, in one transaction. {@code COMMIT} is sent only once everything
     * else has been, so the database is left as it was however any of the three processes ends.
     */
    public void load(InputStream archive, String lastSql) throws IOException {
        try (Run psql = start("psql", "--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", "--output=/dev/null");
                Run restore = start(
                        "pg_restore",
                        "--file=-",
                        "--no-owner",
                        "--no-privileges",
                        "--no-tablespaces",
                        "--no-comments")) {
            Thread.startVirtualThread(() -> restore.feed(archive));
            boolean read;
            try (OutputStream sql = psql.process().getOutputStream()) {
                sql.write("SET client_min_messages = error; BEGIN;\n".getBytes(UTF_8));
                restore.process().getInputStream().transferTo(sql);
                read = restore.succeeded();
                if (read) {
                    sql.write(("\nRESET search_path; " + lastSql + " ANALYZE; COMMIT;\n").getBytes(UTF_8));
                }
            } catch (IOException brokenPipe) {
                psql.requireSuccess();
                throw brokenPipe;
            }
            // Until psql has ended, its transaction may not have been rolled back.
            boolean loaded = psql.succeeded();
            (read && !loaded ? psql : restore).requireSuccess();
        }
    }

    private Run start(String program, String... arguments) throws IOException {
        var command = new ArrayList<>(List.of(programs.program(program), "--no-password"));
        command.addAll(List.of(arguments));
        // A certificate's path may be relative to where the command was given.
        ProcessBuilder builder =
                Shell.isolated(command).redirectErrorStream(false).directory(new File("."));
        builder.environment().putAll(connection);
        Process process = builder.start();
        var complaint = new CompletableFuture<String>();
        Thread.startVirtualThread(() -> {
            try (InputStream errors = process.getErrorStream()) {
                complaint.complete(new String(errors.readNBytes(MAX_COMPLAINT_BYTES), UTF_8));
                errors.transferTo(OutputStream.nullOutputStream());
            } catch (IOException e) {
                complaint.complete(e.toString());
            }
        });
        return new Run(program, process, complaint);
    }

    private record Run(String program, Process process, CompletableFuture<String> complaint) implements AutoCloseable {
        void feed(InputStream input) {
            try (OutputStream in = process.getOutputStream()) {
                input.transferTo(in);
            } catch (IOException _) {
                // If the program needed the rest, it fails and says so.
            }
        }

        boolean succeeded() {
            return process.onExit().join().exitValue() == 0;
        }

        void requireSuccess() throws IOException {
            if (!succeeded()) {
                // Later lines can quote a row.
                throw new IOException(program + " failed: "
                        + complaint.join().lines().findFirst().orElse("status " + process.exitValue()));
            }
        }

        @Override
        public void close() {
            process.destroyForcibly();
        }
    }
}
