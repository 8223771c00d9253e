package dev.payonce.once;

import static org.awaitility.Awaitility.await;

import dev.payonce.gateway.infra.postgres.PrivatePostgres;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.util.FileSystemUtils;

/** The real databases, each started once, with the library's tables and one for the work to write to. */
enum Server {
    POSTGRESQL,
    MARIADB;

    interface Transaction<T> {
        T run(Connection connection) throws Exception;
    }

    private static final Map<Server, String> URLS = new ConcurrentHashMap<>();

    String url() {
        return URLS.computeIfAbsent(this, Server::start);
    }

    private String start() {
        try {
            Path folder = Files.createTempDirectory("once-test");
            String url = this == POSTGRESQL ? startPostgres(folder) : startMariaDb(folder);
            try (Connection connection = DriverManager.getConnection(url)) {
                Once.createTables(connection);
                Once.createTables(connection);
                Sql.update(connection, "CREATE TABLE shipment (parcel varchar(200) NOT NULL)");
            }
            return url;
        } catch (IOException | SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    Connection begin() throws SQLException {
        Connection connection = DriverManager.getConnection(url());
        connection.setAutoCommit(false);
        return connection;
    }

    <T> T commit(Transaction<T> transaction) throws Exception {
        try (Connection connection = begin()) {
            T result = transaction.run(connection);
            connection.commit();
            return result;
        }
    }

    int shipments(String parcel) throws Exception {
        return commit(connection -> Sql.first(
                        connection, "SELECT count(*) FROM shipment WHERE parcel = ?", row -> row.getInt(1), parcel)
                .orElseThrow());
    }

    private static String startPostgres(Path folder) {
        PrivatePostgres postgres = PrivatePostgres.start(folder);
        atExit(postgres::close, folder);
        return postgres.jdbcUrl();
    }

    private static String startMariaDb(Path folder) throws IOException {
        int port;
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = socket.getLocalPort();
        }
        var command = new ArrayList<>(List.of(
                Objects.requireNonNullElse(System.getenv("PAYONCE_MARIADB"), "/usr/sbin/mariadbd"),
                "--no-defaults",
                "--datadir=" + folder,
                "--secure-file-priv=" + folder,
                "--socket=" + folder.resolve("socket"),
                "--bind-address=127.0.0.1",
                "--port=" + port,
                "--skip-grant-tables",
                "--innodb-log-file-size=8M"));
        if (System.getProperty("user.name").equals("root")) {
            Files.setOwner(
                    folder,
                    folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
            command.add("--user=nobody");
        }
        Process server = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
        atExit(() -> server.destroyForcibly().onExit().join(), folder);
        String url = "jdbc:mariadb://127.0.0.1:" + port + "/shop?user=root&createDatabaseIfNotExist=true";
        await().atMost(Duration.ofMinutes(1))
                .ignoreExceptions()
                .untilAsserted(() -> DriverManager.getConnection(url).close());
        return url;
    }

    private static void atExit(Runnable stop, Path folder) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            stop.run();
            FileSystemUtils.deleteRecursively(folder.toFile());
        }));
    }
}
