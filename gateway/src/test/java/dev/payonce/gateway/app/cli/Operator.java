package dev.payonce.gateway.app.cli;

import static dev.payonce.gateway.support.Stage.SANDBOX;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.infra.value.Tokens;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import tools.jackson.databind.JsonNode;

/** Someone at a terminal, in one working folder. No process that they start outlives {@link #close}. */
final class Operator implements AutoCloseable {
    private static final Pattern GREETING = Pattern.compile("PayOnce (?:demo )?on (https?://[0-9.:]+)[,\n]");

    final Map<String, String> environment = new HashMap<>();

    private final List<Run> runs = new ArrayList<>();
    private final Path home;

    Operator(Path home) {
        this.home = home;
    }

    record Run(Process process, Path outFile, Path errFile) {
        String out() {
            return read(outFile);
        }

        String err() {
            return read(errFile);
        }

        Run exits(int status) {
            int actual = process.onExit().orTimeout(90, TimeUnit.SECONDS).join().exitValue();
            assertThat(actual).as(() -> out() + err()).isEqualTo(status);
            return this;
        }

        /** The one line that a failed command printed. */
        String refusal() {
            assertThat(exits(1).err()).hasLineCount(1);
            return err();
        }

        URI awaitUrl() {
            Awaitility.await()
                    .atMost(Duration.ofMinutes(2))
                    .failFast(() -> assertThat(process.isAlive()).as(this::err).isTrue())
                    .untilAsserted(() -> assertThat(out()).as(this::err).containsPattern(GREETING));
            return URI.create(
                    GREETING.matcher(out()).results().findFirst().orElseThrow().group(1));
        }

        void terminate() {
            process.destroy();
            exits(0);
        }

        void kill() {
            process.destroyForcibly();
            exits(137);
        }
    }

    /** Starts {@code payonce} with the words of {@code command}, and then {@code more} as they are. */
    Run start(String command, Object... more) {
        var line = new ArrayList<>(Jvm.command());
        line.addAll(List.of(words(command, more)));
        return launch(line);
    }

    private static String[] words(String command, Object... more) {
        return Stream.concat(Stream.of(command.split(" ", -1)), Stream.of(more))
                .map(String::valueOf)
                .toArray(String[]::new);
    }

    Run launch(List<String> line) {
        Path out = home.resolve(runs.size() + ".out");
        Path err = home.resolve(runs.size() + ".err");
        var builder = new ProcessBuilder(line)
                .directory(home.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().putAll(environment);
        try {
            runs.add(new Run(builder.start(), out, err));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return runs.getLast();
    }

    /** What a command on the installation prints. It runs in this JVM, which costs far less, so its paths must be absolute. */
    JsonNode json(String command, Object... more) {
        String[] words = Stream.concat(Stream.of(words(command, more)), Stream.of("--json"))
                .toArray(String[]::new);
        CommandLine line = Main.commandLine(words).setDefaultValueProvider(this::implied);
        return Printed.by(line, words, 0).json();
    }

    /** What a process would take from its working folder and its environment. */
    private String implied(ArgSpec argument) {
        return switch (argument instanceof OptionSpec option ? option.longestName() : "") {
            case "--data" -> home.resolve(Folder.PRODUCTION).toString();
            case "--database" -> environment.get("PAYONCE_DATABASE");
            default -> null;
        };
    }

    /** Enrols at the sandbox, saves the credentials as files, and adds the channel. Returns the sandbox's account. */
    JsonNode addChannel(String merchant, String provider, Map<String, String> tuning) throws IOException {
        JsonNode account = SANDBOX.send("PUT", "/sandbox/accounts/" + provider + "/" + Tokens.random(10), new byte[0])
                .expect(200)
                .json();
        var options = new ArrayList<>(List.of("--merchant", merchant, "--provider", provider));
        options.add("--url=" + account.required("url").asString());
        for (var credential : account.required("credentials").properties()) {
            String name = credential.getKey();
            String value = credential.getValue().asString();
            Path file = name.equals("pkcs12")
                    ? Files.write(
                            home.resolve("merchant.pfx"), Base64.getDecoder().decode(value))
                    : Files.writeString(home.resolve(name + ".txt"), "\uFEFF" + value + "\r\n");
            options.add("--set=" + name + "=@" + file.getFileName());
        }
        tuning.forEach((name, value) -> options.add("--tune=" + name + "=" + value));
        start("channel add", options.toArray()).exits(0);
        return account;
    }

    /** Everything that any command wrote to standard error. */
    String logs() {
        return String.join("", runs.stream().map(Run::err).toList());
    }

    static String tool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        runs.forEach(run -> run.process.destroy());
        runs.forEach(run -> run.process.onExit().orTimeout(90, TimeUnit.SECONDS).join());
    }
}
