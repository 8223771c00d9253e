package dev.payonce.gateway.app.cli;

import dev.payonce.gateway.infra.value.Refusal;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Settings as they were written, each with where it came from. A later source replaces what an earlier one said. */
final class Sources {
    private static final String PREFIX = "PAYONCE_";

    /** Variables that say where the settings are, or belong to the launcher, the tests or a caller of the API. */
    private static final Set<String> NOT_SETTINGS = Set.of(
            "data",
            "config",
            "postgres_bin",
            "chromium",
            "java_opts",
            "samples",
            "test_database",
            "mariadb",
            "url",
            "key",
            "signing_secret",
            "admin_key",
            "admin_signing_secret");

    /** {@code base} is the folder that a relative path starts from. */
    private record Written(String text, String origin, Path base) {}

    private final Map<String, Written> written = new HashMap<>();
    private final List<String> names;

    Sources(List<String> names) {
        this.names = names;
    }

    void addFile(Path file) throws IOException {
        String origin = "in " + file;
        var lines = new Properties() {
            @Override
            public synchronized @Nullable Object put(Object name, Object text) {
                add(name.toString(), new Written(text.toString(), origin, file.resolveSibling("")));
                if (containsKey(name)) {
                    throw Refusal.invalid(name + " (" + origin + ")", "is set twice");
                }
                return super.put(name, text);
            }
        };
        try {
            lines.load(new StringReader(SmallFile.text(file)));
        } catch (IllegalArgumentException _) {
            throw Refusal.invalid(file.toString(), "has a broken \\u escape. Write a backslash as \\\\.");
        }
    }

    void addEnvironment(Map<String, String> environment) {
        environment.forEach((variable, text) -> {
            if (variable.startsWith(PREFIX)) {
                String name = variable.substring(PREFIX.length()).toLowerCase(Locale.ROOT);
                if (!NOT_SETTINGS.contains(name)) {
                    add(name, new Written(text, "from " + variable, Path.of("")));
                }
            }
        });
    }

    void addFlag(String name, @Nullable String text) {
        if (text != null) {
            add(name, new Written(text, "from --" + name, Path.of("")));
        }
    }

    private void add(String name, Written value) {
        if (!names.contains(name)) {
            // What does not look like a name may be a secret on a line of its own.
            String shown = name.matches("[\\p{L}_.\\[\\]-]{1,32}") ? name : "A name";
            throw Refusal.invalid(
                    shown + " (" + value.origin + ")", "is not a setting. They are: " + String.join(", ", names));
        }
        written.put(name, value);
    }

    /** The setting, or null if nobody gave it. A refusal from {@code parse} is told where the setting came from. */
    <T> @Nullable T get(String name, Function<String, T> parse) {
        Written value = written.get(name);
        if (value == null) {
            return null;
        }
        try {
            return parse.apply(value.text.strip());
        } catch (Refusal bad) {
            throw Refusal.invalid(
                    name + " (" + value.origin + ")",
                    String.valueOf(bad.getMessage()).replaceFirst("^" + name + " ", ""));
        }
    }

    @Nullable
    Path path(String name) {
        Written value = written.get(name);
        return value == null
                ? null
                : get(name, text -> {
                    if (!text.matches("\\P{Cc}+")) {
                        throw Refusal.invalid(name, "must be the path of a file");
                    }
                    return value.base.resolve(text);
                });
    }
}
