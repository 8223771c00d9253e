package dev.payonce.gateway.infra.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs this package's scripts and the machine's programs. Arguments are never read as shell code. */
final class Shell {
    private static final Duration TIME_LIMIT = Duration.ofMinutes(2);

    private Shell() {}

    record Result(boolean succeeded, List<String> lines) {
        void orThrow() throws IOException {
            if (!succeeded) {
                throw new IOException(String.join(" ", lines));
            }
        }
    }

    /** The command that runs one of this package's scripts. */
    static List<String> script(String name, List<String> arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of("bash", "-c", resource(name), name));
        command.addAll(arguments);
        return command;
    }

    static String resource(String name) throws IOException {
        try (InputStream text = requireNonNull(Shell.class.getResourceAsStream(name))) {
            return new String(text.readAllBytes(), UTF_8);
        }
    }

    /** A process that sees neither the gateway's secrets nor the user's {@code PG*} variables. */
    static ProcessBuilder isolated(List<String> command) {
        var builder = new ProcessBuilder(command).directory(new File("/"));
        builder.environment().keySet().retainAll(List.of("PATH", "LD_LIBRARY_PATH"));
        builder.environment().putAll(Map.of("LC_ALL", "C", "TZ", "UTC"));
        return builder.redirectErrorStream(true);
    }

    /** Runs a program that prints little, to its end. */
    static Result run(ProcessBuilder program) throws IOException {
        Process process = program.start();
        try (BufferedReader output = process.inputReader(UTF_8)) {
            if (!awaitExit(process, TIME_LIMIT)) {
                return new Result(false, List.of("no answer in " + TIME_LIMIT.toSeconds() + " s"));
            }
            return new Result(process.exitValue() == 0, output.lines().toList());
        }
    }

    static Result run(String... command) throws IOException {
        return run(isolated(List.of(command)));
    }

    /** Waits for a process to end. Past the limit, kills it and all it started, and returns false. */
    static boolean awaitExit(Process process, Duration limit) throws InterruptedIOException {
        try {
            if (process.waitFor(limit)) {
                return true;
            }
        } catch (InterruptedException e) {
            throw interrupted();
        }
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
        return false;
    }

    static void pause(Duration time) throws InterruptedIOException {
        try {
            Thread.sleep(time);
        } catch (InterruptedException e) {
            throw interrupted();
        }
    }

    private static InterruptedIOException interrupted() {
        Thread.currentThread().interrupt();
        return new InterruptedIOException("interrupted");
    }
}
