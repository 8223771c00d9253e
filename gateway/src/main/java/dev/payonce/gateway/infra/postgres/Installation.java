package dev.payonce.gateway.infra.postgres;

import static java.util.Comparator.comparingInt;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One version of PostgreSQL's programs on this machine. */
record Installation(Path folder, int majorVersion) {
    private static final int OLDEST_SUPPORTED = 15;
    private static final Pattern VERSION = Pattern.compile("\\(PostgreSQL\\) (\\d+)");
    private static final String REMEDY = " Install it, or set PAYONCE_POSTGRES_BIN to the folder of its programs.";

    /** The installations that the account can run. */
    static List<Installation> findAll(Account account) throws IOException {
        return findAll(account, "postgres", List.of());
    }

    /** Those that have the client programs, with or without a server. */
    static List<Installation> findClients() throws IOException {
        return findAll(new Account.Own(), "pg_dump", List.of("pg_dump"));
    }

    private static List<Installation> findAll(Account account, String program, List<String> sought) throws IOException {
        Set<Path> folders = new LinkedHashSet<>();
        for (String folder : Shell.run(new ProcessBuilder(Shell.script("installations.sh", sought)))
                .lines()) {
            folders.add(Path.of(folder).toRealPath());
        }
        List<Installation> found = new ArrayList<>();
        for (Path folder : folders) {
            List<String> probe = account.command(List.of(folder.resolve(program).toString(), "--version"));
            Shell.Result answer = Shell.run(Shell.isolated(probe));
            Matcher version = VERSION.matcher(String.join(" ", answer.lines()));
            if (answer.succeeded() && version.find()) {
                found.add(new Installation(folder, Integer.parseInt(version.group(1))));
            }
        }
        return found;
    }

    static Installation newest(List<Installation> found) {
        return found.stream()
                .filter(installation -> installation.majorVersion >= OLDEST_SUPPORTED)
                .max(comparingInt(Installation::majorVersion))
                .orElseThrow(() -> new DataFolderException(
                        "PostgreSQL " + OLDEST_SUPPORTED + " or newer is not installed" + others(found) + REMEDY));
    }

    static Installation ofVersion(String majorVersion, List<Installation> found) {
        return found.stream()
                .filter(installation -> majorVersion.equals(Integer.toString(installation.majorVersion)))
                .findFirst()
                .orElseThrow(() -> new DataFolderException("The data folder was made by PostgreSQL " + majorVersion
                        + ", which is not installed" + others(found) + REMEDY));
    }

    private static String others(List<Installation> found) {
        return found.isEmpty()
                ? " where its account can run it."
                : " (found "
                        + String.join(
                                ", ",
                                found.stream()
                                        .map(i -> i.majorVersion + " in " + i.folder)
                                        .toList()) + ").";
    }

    String program(String name) {
        return folder.resolve(name).toString();
    }
}
