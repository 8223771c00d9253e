package dev.payonce.gateway.app.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One Markdown file, and what can be checked in it. */
record ManualPage(Path file, String text) {
    static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

    private static final String EXAMPLE = "(?ms)(?<!-->\n)^```sh\n(.*?)^```\n(?:\n```json\n(.*?)^```)?";

    static ManualPage at(Path file) {
        return new ManualPage(file, Operator.read(file));
    }

    static List<ManualPage> all() throws IOException {
        try (Stream<Path> top = Files.list(ROOT);
                Stream<Path> docs = Files.walk(ROOT.resolve("docs"))) {
            return Stream.concat(top.map(each -> Files.isDirectory(each) ? each.resolve("README.md") : each), docs)
                    .filter(each -> each.toString().endsWith(".md") && Files.exists(each))
                    .distinct()
                    .sorted()
                    .map(ManualPage::at)
                    .toList();
        }
    }

    String name() {
        return ROOT.relativize(file).toString();
    }

    List<String> relativeLinks() {
        return groups("]\\((?!https?:)([^)\\s]+)\\)", prose());
    }

    /** As GitHub makes them from headings. */
    List<String> anchors() {
        return groups("(?m)^#+ (.*)", prose()).stream()
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\p{L}\\d _-]", "")
                        .replace(' ', '-'))
                .toList();
    }

    /** What follows each {@code ./payonce}, wherever it stands. */
    List<String> commands() {
        return groups("\\./payonce ([a-z][^`#|)\n]*)", text.replace("\\\n", " "));
    }

    /** The {@code sh} blocks that have no comment above them. */
    List<String> examples() {
        return groups(EXAMPLE, text);
    }

    /** The HTTP errors and exit statuses that the examples' comments foretell, in order. */
    List<String> foretoldFailures() {
        return groups("(?m) # ([45]\\d\\d|exits \\d)$", String.join("", examples()));
    }

    /** The fields that the examples' comments, and the {@code json} blocks after them, say are printed. */
    List<String> foretoldFields() {
        Stream<String> blocks = matches(EXAMPLE, text).map(found -> String.valueOf(found.group(2)));
        return Stream.concat(groups(" # (.*)", String.join("", examples())).stream(), blocks)
                .flatMap(shown -> matches("(\"\\w+\":) ?(\"[^\"]*\"|\\w+)", shown))
                .map(field -> field.group(1) + field.group(2))
                .toList();
    }

    private String prose() {
        return text.replaceAll("(?ms)^```.*?^```", "");
    }

    private static List<String> groups(String regex, String within) {
        return matches(regex, within).map(found -> found.group(1)).toList();
    }

    private static Stream<MatchResult> matches(String regex, String within) {
        return Pattern.compile(regex).matcher(within).results();
    }
}
