package dev.payonce.gateway.infra.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A JVM of its own that uses a data folder as the gateway does, for tests that signal or kill it. */
record StandInGateway(Process process) implements AutoCloseable {
    /** The classes and the driver that it needs. */
    static final List<Path> CLASS_PATH = Stream.of(StandInGateway.class, DataFolder.class, org.postgresql.Driver.class)
            .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
            .map(location -> Path.of(URI.create(location.toString())))
            .toList();

    static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");

    /** Starts it behind a prefix such as {@code setsid}. */
    static StandInGateway launch(Path data, String... prefix) throws IOException {
        return launch(data, CLASS_PATH, prefix);
    }

    static StandInGateway launch(Path data, List<Path> classPath, String... prefix) throws IOException {
        String joined = String.join(
                File.pathSeparator, classPath.stream().map(Path::toString).toList());
        List<String> command = new ArrayList<>(List.of(prefix));
        command.addAll(List.of(JAVA.toString(), "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", joined));
        command.addAll(List.of(Main.class.getName(), data.toString()));
        return new StandInGateway(new ProcessBuilder(command)
                .directory(new File("/"))
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start());
    }

    String nextLine() throws IOException {
        return process.inputReader(UTF_8).readLine();
    }

    String awaitUrl() throws IOException {
        String line = nextLine();
        assertThat(line).startsWith("jdbc:");
        return line;
    }

    void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().orTimeout(1, TimeUnit.MINUTES).join();
    }

    /** Prints the URL or the refusal. When told to stop, it makes one last connection before it closes the database. */
    static final class Main {
        private Main() {}

        static void main(String[] args) throws InterruptedException {
            Path data = Path.of(args[0]);
            try {
                DataFolder.lock(data);
                PrivatePostgres postgres = PrivatePostgres.start(data);
                Runtime.getRuntime().addShutdownHook(new Thread(() -> drain(postgres)));
                System.out.println(postgres.jdbcUrl());
                Thread.sleep(TimeUnit.MINUTES.toMillis(2));
            } catch (DataFolderException e) {
                System.out.println(e.getMessage());
            }
        }

        private static void drain(PrivatePostgres postgres) {
            try (postgres) {
                DriverManager.getConnection(postgres.jdbcUrl()).close();
                System.out.println("drained");
            } catch (SQLException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
