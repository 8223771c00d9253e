package dev.payonce.gateway.app.cli;

import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.infra.value.WebUrl;
import dev.payonce.gateway.providers.channel.ChannelPatch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code channel add}. What they leave out stays as it was. */
final class ChannelChanges {
    @Option(
            names = "--set",
            paramLabel = "NAME=VALUE",
            description = "A credential, as listed in docs/providers. NAME=@FILE reads a file; NAME= removes it.")
    private List<String> credentials = new ArrayList<>();

    @Option(names = "--url", paramLabel = "URL", description = "The provider's host, if not its usual one.")
    private @Nullable String url;

    @Option(names = "--priority", paramLabel = "N", description = "The lowest is tried first. Default: 0.")
    private @Nullable Integer priority;

    @Option(
            names = "--tune",
            paramLabel = "NAME=VALUE",
            description = "A timeout or limit, as listed in docs/operating.md. NAME= restores the default.")
    private List<String> tuning = new ArrayList<>();

    ChannelPatch patch() throws IOException {
        return new ChannelPatch(
                url == null ? null : WebUrl.parseRoot("--url", url),
                values("--set", credentials),
                priority,
                null,
                values("--tune", tuning));
    }

    private static Map<String, String> values(String option, List<String> assignments) throws IOException {
        var values = new HashMap<String, String>();
        for (String assignment : assignments) {
            String[] nameAndValue = assignment.split("=", 2);
            if (nameAndValue.length != 2 || !nameAndValue[0].matches("[a-z][a-z0-9_-]{0,31}")) {
                throw Refusal.invalid(option, "takes NAME=VALUE, with the name in lower case");
            }
            String value = nameAndValue[1];
            values.put(nameAndValue[0], value.startsWith("@") ? read(value.substring(1)) : value);
        }
        return values;
    }

    private static String read(String file) throws IOException {
        return file.matches("(?i).*\\.(pfx|p12)")
                ? Base64.getEncoder().encodeToString(SmallFile.bytes(Path.of(file)))
                : SmallFile.text(Path.of(file)).strip();
    }
}
