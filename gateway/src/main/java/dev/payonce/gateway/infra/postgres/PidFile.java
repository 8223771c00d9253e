package dev.payonce.gateway.infra.postgres;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What a cluster's {@code postmaster.pid} claims. Its process may be long gone, and the pid another's by now. */
record PidFile(long pid, Instant startedAt, int port, boolean ready) {
    private static final Duration POLL = Duration.ofMillis(20);
    private static final Duration START_TIME_SLACK = Duration.ofSeconds(3);

    /** Empty if the file is missing or torn. */
    static Optional<PidFile> read(Cluster cluster) throws IOException {
        try {
            List<String> lines = Files.readAllLines(path(cluster), ISO_8859_1);
            if (lines.size() < 4) {
                return Optional.empty();
            }
            return Optional.of(new PidFile(
                    Long.parseLong(lines.get(0)),
                    Instant.ofEpochSecond(Long.parseLong(lines.get(2))),
                    Integer.parseInt(lines.get(3)),
                    lines.getLast().startsWith("ready")));
        } catch (NoSuchFileException | NumberFormatException e) {
            return Optional.empty();
        }
    }

    /**
     * Stops a server that an earlier gateway left, and removes the file. That cannot lead to two servers: PostgreSQL
     * also refuses to start while any process is attached to the cluster's shared memory.
     */
    static void clear(Cluster cluster) throws IOException {
        Optional<PidFile> file = read(cluster);
        if (file.isPresent()) {
            file.get().stopServer(cluster);
        }
        Files.deleteIfExists(path(cluster));
    }

    /** Whether the pid is, right now, the server that a gateway started on this cluster. */
    boolean serves(Cluster cluster) throws IOException {
        return commandLine().contains(cluster.name() + " ");
    }

    private void stopServer(Cluster cluster) throws IOException {
        if (startedByHand()) {
            throw new IOException("a server that no gateway started is running on it (pid " + pid + ")");
        }
        if (serves(cluster)) {
            Shell.run("sh", "-c", "kill -INT " + pid);
        }
        for (long polls = Server.STOP_LIMIT.dividedBy(POLL); serves(cluster); polls--) {
            if (polls == 0) {
                throw new IOException("the server of an earlier run does not stop (pid " + pid + ")");
            }
            Shell.pause(POLL);
        }
    }

    private boolean startedByHand() {
        String commandLine = commandLine();
        return commandLine.contains("/postgres ")
                && !commandLine.contains(Cluster.NAME_PREFIX)
                && process()
                        .flatMap(ProcessHandle.Info::startInstant)
                        .filter(start ->
                                Duration.between(start, startedAt).abs().compareTo(START_TIME_SLACK) < 0)
                        .isPresent();
    }

    private String commandLine() {
        return process().flatMap(ProcessHandle.Info::commandLine).orElse("") + " ";
    }

    private Optional<ProcessHandle.Info> process() {
        return ProcessHandle.of(pid).map(ProcessHandle::info);
    }

    private static Path path(Cluster cluster) {
        return cluster.folder().resolve("postmaster.pid");
    }
}
