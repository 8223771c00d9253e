package dev.payonce.gateway.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.support.Stage;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** How a test starts {@code payonce} as a process: on the classes under test, from an archive of them as the launcher does. */
final class Jvm {
    private static List<String> command;

    private Jvm() {}

    /** The command, before its arguments. It is no constant: virtual threads that wait for a class hold their carriers. */
    static synchronized List<String> command() {
        if (command == null) {
            command = prepare();
        }
        return command;
    }

    private static List<String> prepare() {
        try {
            Path folder = Files.createTempDirectory("payonce-jvm");

            String jars = jars(folder);
            Path archive = folder.resolve("classes.jsa");
            // Setting up a database and serving it loads nearly all that any command needs.
            try (var trainer = new Operator(folder)) {
                var serve = new ArrayList<>(payonce(jars, "-XX:ArchiveClassesAtExit=" + archive));
                serve.addAll(List.of("serve", "--port", "0", "--database", Stage.emptyDatabase()));
                Operator.Run run = trainer.launch(serve);
                run.awaitUrl();
                run.terminate();
            }
            try (Stream<Path> files = Files.walk(folder)) {
                files.forEach(file -> file.toFile().deleteOnExit());
            }
            return payonce(jars, "-XX:SharedArchiveFile=" + archive);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The class path with each folder packed, since only classes in jars can be archived. */
    private static String jars(Path folder) {
        var jars = new ArrayList<String>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, 0)) {
            if (Files.isDirectory(Path.of(entry))) {
                String jar = folder.resolve(jars.size() + ".jar").toString();
                ToolProvider packer = ToolProvider.findFirst("jar").orElseThrow();
                assertThat(packer.run(System.out, System.err, "cf0", jar, "-C", entry, "."))
                        .isZero();
                jars.add(jar);
            } else {
                jars.add(entry);
            }
        }
        return String.join(File.pathSeparator, jars);
    }

    private static List<String> payonce(String jars, String archiveFlag) {
        return List.of(
                Operator.tool("java"),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Xlog:cds*=off,aot*=off",
                archiveFlag,
                "-cp",
                jars,
                Main.class.getName());
    }
}
