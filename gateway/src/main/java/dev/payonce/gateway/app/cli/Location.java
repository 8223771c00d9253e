package dev.payonce.gateway.app.cli;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.gateway.app.Areas;
import dev.payonce.gateway.infra.value.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say which installation a command is about. */
final class Location {
    private final Map<String, String> environment = System.getenv();

    @Option(names = "--data", paramLabel = "DIR", description = "The data folder. Default: " + Folder.PRODUCTION + ".")
    private @Nullable Path data;

    @Option(
            names = "--database",
            paramLabel = "URL",
            description = "postgres://USER:PASSWORD@HOST/NAME. Default: a private database in the data folder.")
    private @Nullable String database;

    @Option(names = "--config", paramLabel = "FILE", description = "The settings. Default: DIR/payonce.properties.")
    private @Nullable Path config;

    interface Work<T> {
        T run(Areas areas) throws IOException;
    }

    Folder folder() {
        return new Folder(requireNonNullElse(given(data, "PAYONCE_DATA"), Path.of(Folder.PRODUCTION)));
    }

    /** The file, under the environment, under the flags. */
    Sources sources() throws IOException {
        var sources = new Sources(Settings.NAMES);
        Path file = given(config, "PAYONCE_CONFIG");
        if (file != null || Files.exists(folder().settings())) {
            sources.addFile(requireNonNullElse(file, folder().settings()));
        }
        sources.addEnvironment(environment);
        sources.addFlag("database", database);
        return sources;
    }

    Settings settings() throws IOException {
        return Settings.of(folder(), sources());
    }

    /** Works on the installation, which must exist. */
    <T> T open(Work<T> work) throws IOException {
        try (var lifetime = new Lifetime()) {
            return work.run(Installation.open(lifetime, settings()).areas());
        }
    }

    /** Likewise, but sets one up if there is none. */
    <T> T openOrCreate(Work<T> work) throws IOException {
        try (var lifetime = new Lifetime()) {
            return work.run(Installation.openOrCreate(lifetime, settings()).areas());
        }
    }

    /** If nothing was named and only the demo has run here, it means the demo. */
    Location orDemo() throws IOException {
        var demo = new Folder(Path.of(Folder.DEMO));
        if (given(data, "PAYONCE_DATA") == null
                && !folder().isProduction()
                && demo.isDemo()
                && settings().database() == null) {
            System.err.println("Using the demo's folder, " + demo.path());
            data = demo.path();
        }
        return this;
    }

    private @Nullable Path given(@Nullable Path flag, String variable) {
        String text = environment.get(variable);
        Path path = flag == null && text != null ? Path.of(text) : flag;
        if (path != null && path.toString().isBlank()) {
            throw Refusal.invalid(flag == null ? variable : "A path on the command line", "is empty");
        }
        return path;
    }
}
