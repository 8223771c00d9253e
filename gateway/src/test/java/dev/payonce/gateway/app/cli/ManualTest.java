package dev.payonce.gateway.app.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import dev.payonce.gateway.support.Receiver;
import dev.payonce.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

/** Holds the manual to the product. Whatever is checked is read from the Markdown. */
class ManualTest {
    /** Their blocks build, restore or run long loads, and their subjects have tests of their own. */
    private static final Set<String> NOT_FOR_A_DEMO = Set.of(
            "example/README.md",
            "docs/backup.md",
            "docs/client.md",
            "docs/drill.md",
            "docs/fuzzing.md",
            "docs/performance.md",
            "docs/scaling.md");

    /** This curl notes each status and lets the page go on. Like the manual's reader, it repeats after a 5xx. */
    private static final String CURL = """
            set -euo pipefail
            curl() { command curl --silent --noproxy '*' --retry 8 --write-out '%{stderr}%{http_code}\\n' "$@" 2>>failures; }
            """;

    @Test
    void everyRelativeLinkLeadsToAFileAndAHeading() throws IOException {
        var softly = new SoftAssertions();
        for (ManualPage page : ManualPage.all()) {
            for (String link : page.relativeLinks()) {
                String[] parts = link.split("#", 2);
                Path target = parts[0].isEmpty() ? page.file() : page.file().resolveSibling(parts[0]);
                softly.assertThat(target).as(page.name()).exists();
                if (parts.length == 2 && Files.exists(target)) {
                    softly.assertThat(ManualPage.at(target).anchors())
                            .as("%s: %s", page.name(), link)
                            .contains(parts[1]);
                }
            }
        }
        softly.assertAll();
    }

    @Test
    void theIndexListsEveryPage() throws IOException {
        assertThat(ManualPage.all().stream().map(ManualPage::name).filter(name -> name.matches("docs/(?!README).*")))
                .isNotEmpty()
                .isSubsetOf(ManualPage.at(ManualPage.ROOT.resolve("docs/README.md")).relativeLinks().stream()
                        .map(link -> "docs/" + link)
                        .toList());
    }

    @Test
    void everyCommandAndOptionThatIsNamedExists() throws IOException {
        assertThat(ManualPage.all().stream().flatMap(page -> page.commands().stream()))
                .hasSizeGreaterThan(30)
                .allSatisfy(ManualTest::assertExists);
    }

    private static void assertExists(String line) {
        String[] words = line.split("[\\s\\[\\]=]+", -1);
        if (Menu.LAUNCHED.stream().noneMatch(entry -> entry.name().equals(words[0]))) {
            CommandLine command = Main.commandLine(words);
            for (int i = 0; i < words.length && !command.getSubcommands().isEmpty(); i++) {
                command = command.getSubcommands().get(words[i]);
                assertThat(command).as(line).isNotNull();
            }
            assertThat(command.getCommandName()).as(line).isIn((Object[]) words);
            assertThat(command.getCommandSpec().optionsMap().keySet())
                    .as(line)
                    .containsAll(Stream.of(words)
                            .filter(word -> word.startsWith("--"))
                            .toList());
        }
    }

    @Test
    void theExamplesDoWhatTheySayAgainstOneDemo(@TempDir Path home) throws IOException {
        List<ManualPage> pages = ManualPage.all().stream()
                .filter(page -> !NOT_FOR_A_DEMO.contains(page.name())
                        && !page.examples().isEmpty())
                .toList();
        assertThat(pages).hasSizeGreaterThan(10);
        String setUp =
                ManualPage.at(ManualPage.ROOT.resolve("docs/api.md")).examples().getFirst();
        Files.setPosixFilePermissions(
                Files.writeString(home.resolve("payonce"), launcher()), PosixFilePermissions.fromString("rwx------"));

        // A pay code pays once at a sandbox, so the shared one will not do.
        try (var sandbox = Sandbox.start(0, null);
                var receiver = new Receiver();
                var operator = new Operator(home)) {
            operator.environment.put("HOOK_URL", receiver.url());
            operator.start("demo --second-bank --port 0 --sandbox", sandbox.url())
                    .awaitUrl();
            Path failures = home.resolve("failures");
            for (ManualPage page : pages) {
                Files.writeString(failures, "");
                // The examples must find the demo, and never a gateway that this machine's user has named.
                String script = "unset ${!PAYONCE_@}\n" + CURL + setUp + String.join("", page.examples());
                Operator.Run run = operator.launch(List.of("bash", "-c", script, page.name()))
                        .exits(0);
                assertSoftly(softly -> {
                    String said = page.name() + "\n" + run.out() + run.err();
                    softly.assertThat(Operator.read(failures).lines().filter(status -> !status.startsWith("2")))
                            .as("%s", said)
                            .containsExactlyElementsOf(page.foretoldFailures());
                    page.foretoldFields()
                            .forEach(field ->
                                    softly.assertThat(run.out()).as(page.name()).contains(field));
                });
            }
        }
    }

    /** Stands in for {@code ./payonce}, with the classes under test. It too notes its failures. */
    private static String launcher() {
        return """
            #!/bin/sh
            case $1 in demo | test) exit ;; esac
            '%s' "$@" || echo "exits $?" >>failures
            """.formatted(String.join("' '", Jvm.command()));
    }
}
