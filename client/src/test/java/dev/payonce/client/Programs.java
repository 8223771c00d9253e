package dev.payonce.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs programs in a folder. Each must succeed, and its output is returned. */
record Programs(Path folder, Map<String, String> environment) {
    /** Runs a command of an npm package, given as {@code name@version}. */
    String npm(String pinned, String... command) throws IOException, InterruptedException {
        Stream<String> exec = Stream.of("npm", "exec", "--yes", "--prefer-offline", "--package", pinned, "--");
        return run(Stream.concat(exec, Stream.of(command)).toList());
    }

    String run(List<String> command) throws IOException, InterruptedException {
        Path output = folder.resolve("output");
        var builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        builder.environment().putAll(environment);
        Process process = builder.start();
        try {
            assertThat(process.waitFor(5, TimeUnit.MINUTES))
                    .as("%s ended", command.get(0))
                    .isTrue();
            assertThat(process.exitValue()).as("%s", Files.readString(output)).isZero();
            return Files.readString(output);
        } finally {
            process.destroyForcibly();
        }
    }
}
