package dev.payonce.gateway.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.gateway.app.Areas;
import dev.payonce.gateway.app.Gateway;
import dev.payonce.gateway.core.api.Author;
import dev.payonce.gateway.core.degradation.DegradationSwitches;
import dev.payonce.gateway.core.webhook.Network;
import dev.payonce.gateway.core.webhook.Targets;
import dev.payonce.gateway.infra.database.Vault;
import dev.payonce.gateway.infra.postgres.PrivatePostgres;
import dev.payonce.gateway.infra.value.Tokens;
import dev.payonce.sandbox.Sandbox;
import io.helidon.webserver.http.HttpRouting;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jdbi.v3.core.Jdbi;

/**
 * One real PostgreSQL, one sandbox and two gateway nodes, started once and shared by all the tests in the JVM. Tests
 * stay apart by each having a {@link Shop} of its own. Its time is the real time. A test that moves time takes a
 * {@link MovableStage}.
 */
public final class Stage {
    public static final Targets LOOPBACK = new Targets(List.of(Network.parse("127.0.0.0/8")));
    private static final byte[] MASTER_KEY = Tokens.random(Vault.KEY_BYTES).getBytes(UTF_8);

    private static final AtomicInteger NEXT_PORT = new AtomicInteger(14_000
            + Integer.getInteger("payonce.fork", 0) % 3 * 6000
            + (int) (ProcessHandle.current().pid() % 50) * 100);
    /** A server to test on in place of a private one. The tests make databases of their own there, and drop them. */
    private static final Optional<String> GIVEN = Optional.ofNullable(System.getenv("PAYONCE_TEST_DATABASE"));

    private static final Databases DATABASES = new Databases(GIVEN.orElseGet(Stage::startPostgres));
    private static final String JDBC_URL = DATABASES.create();
    private static final Sandbox SANDBOX_SERVER = startSandbox();

    public static final Http SANDBOX = new Http(SANDBOX_SERVER.url(), null);
    public static final Node FIRST = Node.start(JDBC_URL, LOOPBACK, _ -> _ -> {});
    public static final Node SECOND = Node.start(JDBC_URL, LOOPBACK, _ -> _ -> {});

    static {
        GIVEN.ifPresent(_ -> Runtime.getRuntime().addShutdownHook(new Thread(DATABASES::dropAll)));
        // No test's load or faults may change the level for the others.
        FIRST.areas()
                .core
                .switches
                .set(Author.of("test", "The stage is shared."), DegradationSwitches.CONTROLLER, null, false);
    }

    /** A gateway in this JVM, and the sandbox at which its shops have their accounts. */
    public record Node(Areas areas, Gateway gateway, URI url, Http sandbox) implements AutoCloseable {
        public static Node start(
                String jdbcUrl, Targets targets, Function<Areas, Consumer<HttpRouting.Builder>> extraRoutes) {
            return start(jdbcUrl, SANDBOX, targets, extraRoutes);
        }

        static Node start(
                String jdbcUrl,
                Http sandbox,
                Targets targets,
                Function<Areas, Consumer<HttpRouting.Builder>> extraRoutes) {
            var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), freePort());
            URI url = URI.create("http://127.0.0.1:" + address.getPort());
            var areas = new Areas(jdbcUrl, MASTER_KEY, url, targets);
            return new Node(areas, Gateway.start(areas, address, null, extraRoutes.apply(areas)), url, sandbox);
        }

        @Override
        public void close() {
            gateway.close();
        }
    }

    private Stage() {}

    public static byte[] masterKey() {
        return MASTER_KEY.clone();
    }

    public static String jdbcUrl() {
        return JDBC_URL;
    }

    public static boolean onCitus() {
        return DATABASES.onCitus();
    }

    /** The URL of a new database, for a test that must damage one or have its job queue to itself. */
    public static String newDatabase() {
        return DATABASES.createMigrated();
    }

    /** One with no schema yet, to install or restore into. */
    public static String emptyDatabase() {
        return DATABASES.create();
    }

    /** A loopback port that nothing is listening on. It is below the system's own range, so it stays free. */
    public static int freePort() {
        while (true) {
            try (var socket = new ServerSocket(NEXT_PORT.getAndIncrement(), 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            } catch (BindException _) {
                // Taken by another program.
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private static Sandbox startSandbox() {
        CheapHashing.forKeyStores();
        return Sandbox.start(0, null);
    }

    private static String startPostgres() {
        try {
            Path folder = Files.createTempDirectory("payonce-test");
            PrivatePostgres postgres = PrivatePostgres.start(folder);
            Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(postgres, folder)));
            CheapHashing.forPassword(postgres.jdbcUrl());
            // It would visit each of the tests' many databases every few seconds, and none lives long enough to need
            // it.
            Jdbi.create(postgres.jdbcUrl()).useHandle(handle -> {
                handle.execute("ALTER SYSTEM SET autovacuum = off");
                handle.execute("SELECT pg_reload_conf()");
            });
            return postgres.jdbcUrl();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void stop(PrivatePostgres postgres, Path folder) {
        postgres.close();
        delete(folder);
    }

    static void delete(Path folder) {
        try (Stream<Path> files = Files.walk(folder)) {
            files.sorted(Comparator.reverseOrder())
                    .forEach(file -> file.toFile().delete());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
