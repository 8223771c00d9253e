package dev.payonce.gateway.app.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.client.PayOnce;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.ProblemCode;
import dev.payonce.gateway.infra.value.Refusal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import tools.jackson.databind.JsonNode;

/**
 * The options that say which running gateway a command calls, and with which key. A demo gives both or neither, so its
 * key goes nowhere else, and a half-named gateway is never mistaken for it.
 */
final class Remote {
    @Spec
    private CommandSpec command;

    @Option(names = "--url", paramLabel = "URL", description = "The gateway. Default: PAYONCE_URL.")
    private @Nullable String url;

    @Option(
            names = "--key-file",
            paramLabel = "FILE",
            description =
                    "Holds the key, and on a second line its signing secret if it has one. Default: PAYONCE_KEY"
                            + " and PAYONCE_SIGNING_SECRET, or for switches PAYONCE_ADMIN_KEY and PAYONCE_ADMIN_SIGNING_SECRET.")
    private @Nullable Path keyFile;

    @Option(
            names = "--demo",
            paramLabel = "DIR",
            description =
                    "Call the demo that runs in this folder. Default, with no URL and no key: " + Folder.DEMO + ".")
    private @Nullable Path demo;

    @Option(
            names = "--retry",
            paramLabel = "SECONDS",
            description = "How long to repeat a call that fails. Default: 10.")
    private Duration retry = Duration.ofSeconds(10);

    PayOnce asMerchant() throws IOException {
        return connect("PAYONCE_", "api_key");
    }

    PayOnce asOperator() throws IOException {
        return connect("PAYONCE_ADMIN_", "admin_key");
    }

    private PayOnce connect(String prefix, String demoKey) throws IOException {
        if (demo != null && (url != null || keyFile != null)) {
            throw Refusal.invalid("--demo", "cannot go with --url or --key-file");
        }
        String address = url == null ? System.getenv("PAYONCE_URL") : url;
        List<String> secrets = keyFile == null ? fromEnvironment(prefix) : fromFile(keyFile);
        if (demo != null || (address == null && secrets.isEmpty())) {
            return toDemo(new Folder(requireNonNullElse(demo, Path.of(Folder.DEMO))), demoKey);
        }
        if (address == null) {
            throw Refusal.invalid("The gateway", "is not named. Set PAYONCE_URL, or give --url.");
        }
        if (secrets.isEmpty()) {
            throw Refusal.invalid("The key", "is missing. Set " + prefix + "KEY, or give --key-file.");
        }
        return client(address, secrets);
    }

    private static List<String> fromEnvironment(String prefix) {
        String key = System.getenv(prefix + "KEY");
        String secret = System.getenv(prefix + "SIGNING_SECRET");
        if (key == null) {
            return List.of();
        }
        return secret == null ? List.of(key) : List.of(key, secret);
    }

    private static List<String> fromFile(Path file) throws IOException {
        List<String> lines =
                SmallFile.text(file).strip().lines().map(String::strip).toList();
        if (lines.isEmpty() || lines.size() > 2) {
            throw Refusal.invalid(file.toString(), "must hold a key, and after it at most a signing secret");
        }
        return lines;
    }

    private PayOnce toDemo(Folder folder, String keyName) throws IOException {
        if (!Files.exists(folder.demoReady())) {
            throw Refusal.invalid(
                    "No demo",
                    "is running in " + folder.path() + ". Start one, or name a gateway and a key: see --help.");
        }
        JsonNode ready = Json.MAPPER.readTree(SmallFile.bytes(folder.demoReady()));
        String address = ready.required("url").asString();
        if (demo == null) {
            command.commandLine().getErr().println("Using the demo on " + address);
        }
        return client(address, List.of(ready.required(keyName).asString()));
    }

    private PayOnce client(String address, List<String> secrets) {
        try {
            PayOnce client = new PayOnce(address, secrets.getFirst()).withPatience(retry);
            return secrets.size() == 1 ? client : client.withSigningSecret(secrets.getLast());
        } catch (IllegalArgumentException bad) {
            throw new ProblemCode(Refusal.Kind.INVALID, "bad_connection").refuse(requireNonNull(bad.getMessage()));
        }
    }
}
