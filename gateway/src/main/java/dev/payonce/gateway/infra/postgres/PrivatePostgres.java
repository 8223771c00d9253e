package dev.payonce.gateway.infra.postgres;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/**
 * A durable PostgreSQL cluster in the data folder, run from the machine's own programs. Only a holder of its password
 * can connect, and only on loopback. It starts again on the same port if it dies, and ends when this process does.
 */
public final class PrivatePostgres implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(PrivatePostgres.class.getName());
    private static final int START_ATTEMPTS = 100;
    private static final Duration RETRY_PAUSE = Duration.ofMillis(250);
    private static final Duration LONGEST_RESTART_PAUSE = Duration.ofSeconds(5);

    /** Complaints that pass: sessions of a killed server are still ending, or the free port was taken meanwhile. */
    private static final List<String> PASSING = List.of("is still in use", "could not create any TCP/IP sockets");

    private final Launch launch;
    private final String jdbcUrl;
    private Server server;
    private boolean closed;

    private record Launch(Cluster cluster, Installation installation, Account account, int port) {
        Server server() throws IOException {
            return Server.launch(cluster, installation, account, port);
        }
    }

    private PrivatePostgres(Launch launch) throws IOException {
        this.launch = launch;
        this.jdbcUrl = launch.cluster.jdbcUrl(launch.port);
        this.server = launch.server();
    }

    /**
     * Creates or recovers the cluster, and returns once it takes connections. The caller must be the folder's only user
     * (see {@link DataFolder#lock}), because a server found running there is stopped.
     *
     * @throws DataFolderException if it cannot start
     */
    public static PrivatePostgres start(Path dataFolder) {
        try {
            var cluster = new Cluster(DataFolder.create(dataFolder));
            Account account = Account.forCluster(cluster.folder());
            List<Installation> found = Installation.findAll(account);
            if (!cluster.exists()) {
                cluster.create(Installation.newest(found), account);
            }
            cluster.removeDrafts();
            account.own(cluster.folder());
            return start(cluster, Installation.ofVersion(cluster.majorVersion(), found), account);
        } catch (IOException e) {
            throw new DataFolderException("Cannot start PostgreSQL in " + dataFolder, e);
        }
    }

    private static PrivatePostgres start(Cluster cluster, Installation installation, Account account)
            throws IOException {
        for (int attempt = 1; ; attempt++) {
            var postgres = new PrivatePostgres(new Launch(cluster, installation, account, freePort()));
            Server first = postgres.server;
            if (first.awaitReady()) {
                Thread.ofPlatform().daemon().name("postgres-restart").start(() -> postgres.keepRunning(first));
                return postgres;
            }
            first.stop();
            if (attempt == START_ATTEMPTS || PASSING.stream().noneMatch(first.lastComplaint()::contains)) {
                throw new IOException(first.lastComplaint() + " (see postgres.log there)");
            }
            Shell.pause(RETRY_PAUSE);
        }
    }

    /** Puts data into a new database. */
    public interface Filling {
        void fill(String jdbcUrl) throws IOException;
    }

    /** Makes the folder's cluster, which appears filled or not at all. The caller must hold the folder. */
    public static void createFilled(Path dataFolder, Filling filling) throws IOException {
        var cluster = new Cluster(DataFolder.create(dataFolder));
        cluster.removeDrafts();
        var draft = new Cluster(cluster.newDraft());
        try {
            try (PrivatePostgres postgres = start(draft.dataFolder())) {
                filling.fill(postgres.jdbcUrl());
            }
            cluster.takeOver(draft.folder());
        } finally {
            cluster.removeDrafts();
        }
    }

    /** The JDBC URL of the folder's cluster, if a gateway is running it now. */
    public static Optional<String> running(Path dataFolder) {
        try {
            var cluster = new Cluster(dataFolder);
            Optional<PidFile> file = PidFile.read(cluster).filter(PidFile::ready);
            return file.isPresent() && file.get().serves(cluster)
                    ? Optional.of(cluster.jdbcUrl(file.get().port()))
                    : Optional.empty();
        } catch (IOException e) {
            throw new DataFolderException("Cannot read the data folder " + dataFolder, e);
        }
    }

    /** A complete URL, password included, of a UTF-8 database with C collation. Keep it out of logs. */
    public String jdbcUrl() {
        return jdbcUrl;
    }

    /** Stops the server and returns when its processes are gone. */
    @Override
    public synchronized void close() {
        closed = true;
        try {
            server.stop();
        } catch (IOException e) {
            throw new DataFolderException("Cannot stop PostgreSQL in " + launch.cluster.dataFolder(), e);
        }
    }

    private void keepRunning(Server first) {
        Duration pause = RETRY_PAUSE;
        for (Optional<Server> run = Optional.of(first); run.isPresent(); run = restart()) {
            pause = run.get().awaitReady() ? RETRY_PAUSE : longer(pause);
            run.get().awaitExit();
            LockSupport.parkNanos(pause.toNanos());
        }
    }

    private static Duration longer(Duration pause) {
        return Duration.ofMillis(Math.min(2 * pause.toMillis(), LONGEST_RESTART_PAUSE.toMillis()));
    }

    /** The server to watch next, which is the dead one again if no new one could be launched; empty once closed. */
    private synchronized Optional<Server> restart() {
        if (closed) {
            return Optional.empty();
        }
        LOG.log(Level.WARNING, "PostgreSQL has stopped (see postgres.log in the data folder); starting it again");
        try {
            server = launch.server();
        } catch (IOException e) {
            LOG.log(Level.ERROR, "Cannot start PostgreSQL: {0}", e.toString());
        }
        return Optional.of(server);
    }

    static int freePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }
}
