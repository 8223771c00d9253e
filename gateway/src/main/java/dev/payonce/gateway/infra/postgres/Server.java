package dev.payonce.gateway.infra.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.BufferedReader;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** One run of the PostgreSQL server. Its output goes to {@code postgres.log}, kept to two files of bounded size. */
final class Server {
    static final Duration STOP_LIMIT = Duration.ofSeconds(60);
    static final long LOG_LIMIT_BYTES = 1 << 20;

    // Long enough to replay max_wal_size after a crash, on a slow disk.
    private static final Duration START_LIMIT = Duration.ofMinutes(15);
    private static final System.Logger LOG = System.getLogger(Server.class.getName());

    private final Process process;
    private final Path logFile;
    private final CompletableFuture<Boolean> outputRead = new CompletableFuture<>();
    private final CompletableFuture<Boolean> ready = new CompletableFuture<>();
    private volatile String lastComplaint = "it ended without a word";

    private Server(Process process, Path logFile) {
        this.process = process;
        this.logFile = logFile;
    }

    static Server launch(Cluster cluster, Installation installation, Account account, int port) throws IOException {
        PidFile.clear(cluster);
        List<String> command = new ArrayList<>(List.of(installation.program("postgres"), "--" + cluster.name()));
        command.addAll(List.of("-D", account.pathTo(cluster.folder()), "-p", Integer.toString(port)));
        Shell.resource("settings.conf")
                .lines()
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .forEach(setting -> command.add("--" + setting));
        Process process = account.tethered(cluster.folder(), command).start();
        var server = new Server(process, cluster.dataFolder().resolve("postgres.log"));
        Thread.ofPlatform().daemon().name("postgres-log").start(server::followOutput);
        return server;
    }

    /** Waits until the server takes connections; false if it ends first. */
    boolean awaitReady() {
        return ready.completeOnTimeout(false, START_LIMIT.toSeconds(), TimeUnit.SECONDS)
                .join();
    }

    void awaitExit() {
        process.onExit().join();
    }

    /** Why the server did not start, in its own words. */
    String lastComplaint() {
        return lastComplaint;
    }

    /** Ends open sessions, writes a checkpoint and returns when the server is gone and its log written. */
    void stop() throws IOException {
        process.getOutputStream().close();
        Shell.awaitExit(process, STOP_LIMIT);
        outputRead.completeOnTimeout(false, 1, TimeUnit.SECONDS).join();
    }

    private void followOutput() {
        try (BufferedReader output = process.inputReader(UTF_8)) {
            for (String line = output.readLine(); line != null; line = output.readLine()) {
                append(line);
                if (line.endsWith("database system is ready to accept connections")) {
                    ready.complete(true);
                } else if (!line.contains(" LOG:  ")) {
                    lastComplaint = line.replaceFirst("^.*?(FATAL|PANIC): +", "");
                }
            }
        } catch (IOException e) {
            LOG.log(Level.DEBUG, "PostgreSQL's output ended abruptly", e);
        } finally {
            ready.complete(false);
            outputRead.complete(true);
        }
    }

    // Never throws: a server whose output nobody reads would block.
    private void append(String line) {
        try {
            if (Files.size(Files.writeString(logFile, line + "\n", CREATE, APPEND)) > LOG_LIMIT_BYTES) {
                Files.move(logFile, logFile.resolveSibling("postgres.log.1"), REPLACE_EXISTING);
            }
        } catch (IOException e) {
            LOG.log(Level.WARNING, "Cannot write to {0}: {1}", logFile, line);
        }
    }
}
