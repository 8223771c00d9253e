package dev.payonce.generator;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the client's {@code types.txt}, whose first lines explain its format. */
final class Table {
    private static final Pattern ENTRY = Pattern.compile("(?<kind>record|builder|enum) (?<name>[\\w.]+)"
            + "(?: from (?<source>[\\w.]+))?(?<members>(?: \\([\\w ]+\\))*)(?<rules>(?: -\\w+| \\w+:\\w+)*)");
    private static final Pattern RELEASE = Pattern.compile("\\((.+?)\\)");

    private Table() {}

    static List<DataType> read(Path file, Description description) throws IOException {
        List<DataType> types = new ArrayList<>();
        var javadoc = new StringBuilder();
        for (String line :
                Files.readString(file).replaceAll("\\R +", " ").lines().toList()) {
            if (line.startsWith("// ")) {
                javadoc.append(line.substring(3)).append('\n');
            } else if (!line.isEmpty() && !line.startsWith("#")) {
                try {
                    types.add(parse(line, javadoc.toString(), description));
                } catch (RuntimeException e) {
                    throw new IllegalArgumentException(file + " is wrong at: " + line, e);
                }
                javadoc.setLength(0);
            }
        }
        return types;
    }

    private static DataType parse(String line, String javadoc, Description description) {
        Matcher entry = ENTRY.matcher(line);
        if (!entry.matches()) {
            throw new IllegalArgumentException("Expected KIND NAME from SOURCE (MEMBERS) RULES");
        }
        Map<String, String> chosenTypes = new HashMap<>();
        Set<String> leftOut = new HashSet<>();
        for (String rule : words(entry.group("rules"))) {
            if (rule.startsWith("-")) {
                leftOut.add(rule.substring(1));
            } else {
                String[] sides = rule.split(":", 2);
                chosenTypes.put(sides[0], sides[1]);
            }
        }
        return new DataType(
                DataType.Kind.valueOf(entry.group("kind").toUpperCase(Locale.ROOT)),
                Names.client(entry.group("name")),
                javadoc,
                description.find(Objects.requireNonNullElse(entry.group("source"), entry.group("name"))),
                RELEASE.matcher(entry.group("members"))
                        .results()
                        .map(release -> words(release.group(1)))
                        .toList(),
                chosenTypes,
                leftOut);
    }

    private static List<String> words(String text) {
        return text.isBlank() ? List.of() : List.of(text.strip().split(" +", -1));
    }
}
