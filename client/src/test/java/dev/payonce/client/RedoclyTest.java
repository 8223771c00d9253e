package dev.payonce.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RedoclyTest {
    private static final Map<String, String> NO_CALLS_HOME =
            Map.of("REDOCLY_TELEMETRY", "off", "REDOCLY_SUPPRESS_UPDATE_NOTICE", "true");

    @Test
    void theDescriptionPassesTheRecommendedRules(@TempDir Path folder) throws IOException, InterruptedException {
        String file = Description.FILE.toAbsolutePath().toString();

        String printed = new Programs(folder, NO_CALLS_HOME)
                .npm("@redocly/cli@2.83.0", "redocly", "lint", "--extends=recommended", "--format=stylish", file);

        assertThat(printed).contains("Your API description is valid");
    }
}
