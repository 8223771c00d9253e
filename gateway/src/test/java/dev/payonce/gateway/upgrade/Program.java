package dev.payonce.gateway.upgrade;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One release's {@code payonce} command, run as processes. None of them outlives {@link #close}. */
final class Program implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private final List<Run> runs = new CopyOnWriteArrayList<>();
    private final List<String> code;
    private final Path home;

    record Run(Process process, Path outFile, Path errFile) {
        String out() {
            return read(outFile);
        }

        String err() {
            return read(errFile);
        }

        Run exits(int status) {
            int actual = process.onExit()
                    .orTimeout(PATIENCE.toSeconds(), SECONDS)
                    .join()
                    .exitValue();
            assertThat(actual).as(() -> out() + err()).isEqualTo(status);
            return this;
        }

        void kill() {
            process.destroyForcibly();
            exits(137);
        }

        void stop() {
            process.destroy();
            exits(0);
        }
    }

    private Program(Path home, String... code) {
        this.home = home;
        this.code = List.of(code);
    }

    /** Release 0.1.0, which {@code ./payonce test} builds from the history. */
    static Program released(Path home) {
        String jar = System.getenv("RELEASED_GATEWAY_JAR");
        String reason = "RELEASED_GATEWAY_JAR does not name the jar of release 0.1.0."
                + " ./payonce test builds it, in a clone whose history has commit 2779550.";
        assertThat(jar != null || System.getenv("CI") == null).as(reason).isTrue();
        assumeTrue(jar != null, reason);
        return new Program(home, "-jar", jar);
    }

    /** The classes under test. */
    static Program current(Path home) {
        Matcher main = Pattern.compile("<main.class>(.+)</main.class>").matcher(read(Path.of("pom.xml")));
        assertThat(main.find()).isTrue();
        return new Program(home, "-cp", System.getProperty("java.class.path"), main.group(1));
    }

    /** Unless the arguments name another, a command works on the installation in the folder {@code data}. */
    Run start(String... arguments) {
        var line = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1"));
        line.addAll(code);
        line.addAll(List.of(arguments));
        try {
            Path out = Files.createTempFile(home, arguments[0], ".out");
            Path err = Files.createTempFile(home, arguments[0], ".err");
            var builder = new ProcessBuilder(line)
                    .directory(home.toFile())
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile());
            builder.environment().keySet().removeIf(name -> name.matches("PAYONCE_(?!POSTGRES_BIN).*"));
            builder.environment().put("PAYONCE_WEBHOOK_NETWORKS", "127.0.0.1");
            var run = new Run(builder.start(), out, err);
            runs.add(run);
            return run;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Run serve(String data, int port) {
        Run run = start("serve", "--data", data, "--port", String.valueOf(port));
        await().atMost(PATIENCE)
                .failFast(() -> assertThat(run.process.isAlive()).as(run::err).isTrue())
                .until(() -> run.out().contains("PayOnce on "));
        return run;
    }

    void assertAuditHolds(String data) {
        Run audit = start("audit", "--data", data);
        audit.process.onExit().orTimeout(PATIENCE.toSeconds(), SECONDS).join();
        assertThat(audit.out().lines().skip(1).filter(line -> !line.startsWith("yes ")))
                .isEmpty();
        audit.exits(0);
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** What the processes logged goes to the test's output, since their folder is about to go. */
    @Override
    public void close() {
        runs.forEach(run -> run.process.destroy());
        runs.forEach(run ->
                run.process.onExit().orTimeout(PATIENCE.toSeconds(), SECONDS).join());
        runs.forEach(run -> System.err.print(run.err()));
    }
}
