package dev.payonce.drill.rig;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** PayOnce's programs, started by the launcher on a temporary folder. Closing or Ctrl-C leaves none of it behind. */
public final class Deployment implements AutoCloseable {
    public static final String JAVA_OPTIONS = "PAYONCE_JAVA_OPTS";

    /** Becomes the command, and leaves a guard that signals it when standard input closes: however this JVM ends. */
    private static final String TETHER = """
            exec 3<&0
            { trap '' INT TERM HUP; read -r <&3; kill -s "$0" $$; } >/dev/null 2>&1 &
            exec "$@" </dev/null 3<&-
            """;

    private static final String SANDBOX_GREETING = "PayOnce sandbox on ";
    private static final List<String> TOOL_SETTINGS = List.of(JAVA_OPTIONS, "PAYONCE_POSTGRES_BIN");
    /** Long enough for the launcher to build first. */
    private static final Duration COMMAND_LIMIT = Duration.ofMinutes(5);

    private static final Duration AUDIT_LIMIT = Duration.ofHours(1);
    private static final Duration STOP_LIMIT = Duration.ofSeconds(30);
    private static final Duration POLL = Duration.ofMillis(50);

    /** What a ready demo says of itself in demo.json. */
    public record Demo(URI url, String apiKey, String adminKey, String consolePassword, URI sandboxUrl, long pid) {}

    public record Listening(URI url, long pid) {}

    /** A command that has run to its end. */
    public record Ended(boolean succeeded, String output, String errors) {}

    private final AtomicInteger logs = new AtomicInteger();
    private final String javaOptions;
    private final String launcher;
    private final Path data;
    private final Deque<Process> newestFirst = new ArrayDeque<>();
    private boolean closed;
    private boolean kept;

    public Deployment() throws IOException {
        this("");
    }

    /** Every JVM that it starts gets these flags too. */
    public Deployment(String javaOptions) throws IOException {
        this.javaOptions = javaOptions;
        String path = System.getProperty("payonce.launcher");
        if (path == null) {
            throw new IOException("this command must be started by ./payonce");
        }
        launcher = path;
        data = Files.createTempDirectory("payonce-drill-");
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    public Path data() {
        return data;
    }

    /** Starts a sandbox with empty books, and returns once it listens. */
    public Listening startSandbox() throws IOException {
        Process sandbox = launch(Redirect.PIPE, "sandbox", "--port", "0", "--exit-with-stdin");
        var greeting = new CompletableFuture<Optional<String>>();
        Thread.ofPlatform().daemon().start(() -> {
            sandbox.inputReader()
                    .lines()
                    .filter(line -> line.startsWith(SANDBOX_GREETING))
                    .forEach(line -> greeting.complete(Optional.of(line)));
            greeting.complete(Optional.empty());
        });
        return greeting.completeOnTimeout(Optional.empty(), COMMAND_LIMIT.toSeconds(), TimeUnit.SECONDS)
                .join()
                .map(line -> new Listening(URI.create(line.substring(SANDBOX_GREETING.length())), sandbox.pid()))
                .orElseThrow(() -> new IOException("the sandbox did not start"));
    }

    /** Starts a gateway and its database with default settings, and waits until they are ready. */
    public Demo startDemo(URI sandbox) throws IOException, InterruptedException {
        Path ready = data.resolve("demo.json");
        Files.deleteIfExists(ready);
        Process demo = launch(
                Redirect.DISCARD, "demo", "--data", data.toString(), "--port", "0", "--sandbox", sandbox.toString());
        long start = System.nanoTime();
        while (!Files.exists(ready)) {
            if (demo.waitFor(POLL) || System.nanoTime() - start > COMMAND_LIMIT.toNanos()) {
                throw new IOException("the demo did not start");
            }
        }
        return Json.MAPPER.readValue(ready, Demo.class);
    }

    public long postmasterPid() throws IOException {
        return Long.parseLong(
                Files.readAllLines(data.resolve("postgres/postmaster.pid")).getFirst());
    }

    /** The private database of the demo that this deployment started. */
    public String databaseUrl() throws IOException {
        String port =
                Files.readAllLines(data.resolve("postgres/postmaster.pid")).get(3);
        String password = Files.readString(data.resolve("postgres/password"));
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=payonce&password=" + password;
    }

    /** Runs {@code payonce audit}, and gives what it printed unless it passed. */
    public Optional<String> auditFailure() throws IOException, InterruptedException {
        Path output = data.resolve("audit.txt");
        Process audit = launch(Redirect.to(output.toFile()), "audit", "--data", data.toString());
        if (!audit.waitFor(AUDIT_LIMIT)) {
            return Optional.of("no result within " + AUDIT_LIMIT.toSeconds() + " s");
        }
        return audit.exitValue() == 0
                ? Optional.empty()
                : Optional.of("exit " + audit.exitValue() + "\n" + Files.readString(output));
    }

    /** The command that runs the launcher. */
    public List<String> payonce(String... arguments) {
        return Stream.concat(Stream.of(launcher), Stream.of(arguments)).toList();
    }

    /** A new file in the folder. Their names sort in the order that they were asked for. */
    public Path newLog(String name) {
        return data.resolve("%03d-%s.log".formatted(logs.incrementAndGet(), name));
    }

    /** Starts a program that gets {@code signal} when the deployment closes, or this JVM is killed. */
    public Process start(List<String> command, Map<String, String> environment, Path log, String signal)
            throws IOException {
        return launch(tethered(command, signal).redirectErrorStream(true).redirectOutput(log.toFile()), environment);
    }

    public Ended tryRun(String name, List<String> command, Map<String, String> environment)
            throws IOException, InterruptedException {
        Path output = newLog(name);
        Path errors = newLog(name + "-errors");
        Process process = launch(
                tethered(command, "KILL").redirectOutput(output.toFile()).redirectError(errors.toFile()), environment);
        if (!process.waitFor(COMMAND_LIMIT)) {
            throw new IOException(name + " did not end within " + COMMAND_LIMIT.toSeconds() + " s");
        }
        return new Ended(process.exitValue() == 0, Files.readString(output), Files.readString(errors));
    }

    /** Runs a program that has to succeed, and gives its output. */
    public String run(String name, List<String> command, Map<String, String> environment)
            throws IOException, InterruptedException {
        Ended ended = tryRun(name, command, environment);
        if (!ended.succeeded()) {
            throw new IOException(name + " failed: " + ended.errors().strip());
        }
        return ended.output();
    }

    private ProcessBuilder tethered(List<String> command, String signal) {
        var guarded = new ArrayList<>(List.of("bash", "-c", TETHER, signal));
        guarded.addAll(command);
        return new ProcessBuilder(guarded).directory(data.toFile());
    }

    private Process launch(Redirect output, String... arguments) throws IOException {
        Process process = launch(new ProcessBuilder(payonce(arguments)).redirectOutput(output), Map.of());
        Thread.ofPlatform().daemon().start(() -> passOnErrors(process));
        return process;
    }

    /** Each rule that is set up logs a line of information, which would bury what matters. */
    private static void passOnErrors(Process process) {
        try {
            process.errorReader()
                    .lines()
                    .filter(line -> !line.contains("\"level\":\"INFO\""))
                    .forEach(System.err::println);
        } catch (UncheckedIOException _) {
            // Stopping the process has closed the stream.
        }
    }

    private synchronized Process launch(ProcessBuilder builder, Map<String, String> settings) throws IOException {
        if (closed) {
            throw new IOException("it was interrupted");
        }
        Map<String, String> environment = builder.environment();
        // The operator's settings would point the programs at their own installation.
        environment
                .keySet()
                .removeIf(name ->
                        name.startsWith("PG") || (name.startsWith("PAYONCE_") && !TOOL_SETTINGS.contains(name)));
        String options = String.join(
                " ", javaOptions, environment.getOrDefault(JAVA_OPTIONS, ""), settings.getOrDefault(JAVA_OPTIONS, ""));
        environment.putAll(settings);
        environment.put(JAVA_OPTIONS, options);
        Process process = builder.start();
        newestFirst.removeIf(earlier -> !earlier.isAlive());
        newestFirst.push(process);
        return process;
    }

    /** Whether the folder stays when the programs stop. */
    public synchronized void keep(boolean keep) {
        kept = keep;
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        newestFirst.forEach(Deployment::stop);
        try {
            if (!kept) {
                delete(data);
            }
        } catch (IOException e) {
            System.err.println("Cannot remove " + data + ": " + e);
        }
    }

    public static void delete(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }

    private static void stop(Process process) {
        List<ProcessHandle> descendants = process.descendants().toList();
        // This closes standard input as well, which a tether answers with its own signal.
        process.destroy();
        process.onExit()
                .completeOnTimeout(process, STOP_LIMIT.toSeconds(), TimeUnit.SECONDS)
                .join()
                .destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
    }
}
