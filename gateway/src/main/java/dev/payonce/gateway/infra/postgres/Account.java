package dev.payonce.gateway.infra.postgres;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Whom PostgreSQL's programs run as. */
sealed interface Account {
    /** The gateway's own account, unless that is root, which PostgreSQL refuses. */
    static Account forCluster(Path cluster) throws IOException {
        if (!Shell.run("id", "-u").lines().equals(List.of("0"))) {
            return new Own();
        }
        if (Files.exists(cluster) && Files.getAttribute(cluster, "unix:uid") instanceof Integer uid && uid != 0) {
            return new Unprivileged(uid);
        }
        for (String name : List.of("postgres", "nobody")) {
            Shell.Result id = Shell.run("id", "-u", name);
            if (id.succeeded() && Shell.run("sh", "-c", "command -v setpriv").succeeded()) {
                return new Unprivileged(Integer.parseInt(id.lines().getFirst()));
            }
        }
        throw new DataFolderException("PostgreSQL cannot run as root. Run as an ordinary user, or install"
                + " util-linux (for setpriv) and create an account named postgres.");
    }

    /** The command, as run by this account. */
    List<String> command(List<String> command);

    /** Lets this account write to a folder. */
    void own(Path folder) throws IOException;

    /** The path by which a program {@linkplain #tethered tethered} to the folder reaches it. */
    String pathTo(Path folder);

    /** A program that is interrupted when its standard input closes, and so never outlives the gateway. */
    default ProcessBuilder tethered(Path folder, List<String> command) throws IOException {
        List<String> arguments = Stream.concat(Stream.of(folder.toString()), command(command).stream())
                .toList();
        return Shell.isolated(Shell.script("tether.sh", arguments));
    }

    record Own() implements Account {
        @Override
        public List<String> command(List<String> command) {
            return command;
        }

        @Override
        public void own(Path folder) {}

        @Override
        public String pathTo(Path folder) {
            return folder.toString();
        }
    }

    /**
     * Reaches its folder through a descriptor that root opened for it, so the folders above, the data folder among
     * them, stay closed to the account.
     */
    record Unprivileged(int uid) implements Account {
        // Linux opens a process's memory and descriptors only to the same user with the same group. This group is in a
        // range that distributions leave unassigned, which keeps the account's other processes out.
        private static final int PRIVATE_GID = 65_432;

        @Override
        public List<String> command(List<String> command) {
            var dropPrivileges = Stream.of(
                    "setpriv", "--reuid=" + uid, "--regid=" + PRIVATE_GID, "--clear-groups", "--no-new-privs");
            return Stream.concat(dropPrivileges, command.stream()).toList();
        }

        @Override
        public void own(Path folder) throws IOException {
            if (!Files.getAttribute(folder, "unix:uid").equals(uid)) {
                Shell.run("chown", "-RH", Integer.toString(uid), folder.toString())
                        .orThrow();
            }
        }

        @Override
        public String pathTo(Path folder) {
            return "/proc/self/fd/3";
        }
    }
}
