package dev.payonce.gateway.infra.postgres;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;

/** The files of the private cluster. They exist whole or not at all. */
record Cluster(Path dataFolder) {
    /** Starts the {@linkplain #name name} of every private cluster. */
    static final String NAME_PREFIX = "cluster_name=payonce-";

    private static final String USER = "payonce";
    private static final String PASSWORD_FILE = "password";
    private static final String DRAFT_PREFIX = "postgres-draft-";

    Path folder() {
        return dataFolder.resolve("postgres");
    }

    boolean exists() {
        return Files.exists(folder());
    }

    String majorVersion() throws IOException {
        return Files.readString(folder().resolve("PG_VERSION")).strip();
    }

    /** The setting that marks this cluster's server. It follows the folder when moved, but not when copied. */
    String name() throws IOException {
        return NAME_PREFIX + Files.getAttribute(folder(), "unix:dev") + "-" + Files.getAttribute(folder(), "unix:ino");
    }

    /** Demands SCRAM, so that a stranger who takes the port cannot ask for the password. */
    String jdbcUrl(int port) throws IOException {
        return "jdbc:postgresql://127.0.0.1:%d/postgres?user=%s&password=%s&sslmode=disable&requireAuth=scram-sha-256"
                .formatted(port, USER, Files.readString(folder().resolve(PASSWORD_FILE)));
    }

    /** Builds the cluster in a draft folder, and renames it into place once it is on disk. */
    void create(Installation installation, Account account) throws IOException {
        Path draft = newDraft();
        Path password = Files.writeString(draft.resolve(PASSWORD_FILE), newPassword());
        Files.setPosixFilePermissions(password, PosixFilePermissions.fromString("rw-------"));
        sync(password);
        account.own(draft);
        List<String> initdb = List.of(
                installation.program("initdb"),
                "--pgdata=" + account.pathTo(draft) + "/cluster",
                "--pwfile=" + account.pathTo(draft) + "/" + PASSWORD_FILE,
                "--username=" + USER,
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--locale=C");
        Shell.run(account.tethered(draft, initdb)).orThrow();

        Path built = draft.resolve("cluster");
        Files.move(password, built.resolve(PASSWORD_FILE));
        sync(built);
        takeOver(built);
    }

    Path newDraft() throws IOException {
        return Files.createTempDirectory(dataFolder, DRAFT_PREFIX);
    }

    /** Makes a cluster that is on disk, and not running, this one. */
    void takeOver(Path built) throws IOException {
        Files.move(built, folder(), ATOMIC_MOVE);
        sync(dataFolder);
    }

    /** A draft that an interrupted initdb is still writing to may stay, until the next start. */
    void removeDrafts() throws IOException {
        try (DirectoryStream<Path> drafts = Files.newDirectoryStream(dataFolder, DRAFT_PREFIX + "*")) {
            for (Path draft : drafts) {
                Shell.run("rm", "-rf", draft.toString());
            }
        }
    }

    private static String newPassword() {
        byte[] secret = new byte[24];
        new SecureRandom().nextBytes(secret);
        return HexFormat.of().formatHex(secret);
    }

    private static void sync(Path path) throws IOException {
        try (FileChannel file = FileChannel.open(path)) {
            file.force(true);
        }
    }
}
