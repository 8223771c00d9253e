package dev.payonce.gateway.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.operations.backup.NewerRelease;
import dev.payonce.gateway.support.Stage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NewerSchemaTest {
    private static final String REFUSAL = "schema version 999, which a newer PayOnce wrote. Run that release";

    @Test
    void everyWayIntoTheDatabaseSaysWhatToDoInOneLine(@TempDir Path home) throws IOException {
        String url = Stage.emptyDatabase();
        Path data = home.resolve("data");
        try (var operator = new Operator(home)) {
            operator.environment.put("PAYONCE_DATABASE", url);
            operator.json("merchant create Tea");
            NewerRelease.migrate(url);

            assertThat(operator.start("serve --port 0").refusal()).contains(REFUSAL);
        }
        for (String command : List.of("audit", "merchant list", "master-key rotate")) {
            assertRefused(command, "--data", data, "--database", url);
        }
        assertRefused("backup", home.resolve("refused.zip"), "--data", data, "--database", url);

        Path backup = home.resolve("newer.zip");
        NewerRelease.backUp(url, backup);
        assertRefused("restore", backup, "--data", home.resolve("other"), "--database", Stage.emptyDatabase());
    }

    private static void assertRefused(String command, Object... more) {
        String[] words = Stream.concat(Stream.of(command.split(" ", -1)), Stream.of(more))
                .map(String::valueOf)
                .toArray(String[]::new);
        assertThat(Printed.by(Main.commandLine(words), words, 1).err())
                .as(command)
                .hasLineCount(1)
                .contains(REFUSAL);
    }
}
