package dev.payonce.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openapitools.codegen.OpenAPIGenerator;

/** The OpenAPI document is enough to pay from another language. */
class GeneratedClientTest {
    @TempDir
    Path folder;

    @Test
    void aGeneratedTypeScriptClientCompilesAndPaysOnce() throws IOException, InterruptedException, URISyntaxException {
        Files.writeString(folder.resolve("openapi.json"), Demo.description().toString());
        Files.copy(Path.of("src/test/resources/pay.ts"), folder.resolve("pay.ts"));
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Path generator = Path.of(OpenAPIGenerator.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        var programs = new Programs(folder, Map.of());
        String orderNo = Demo.number();
        String payCode = Demo.payCode("pay");

        programs.run(List.of(
                java,
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-jar",
                generator.toString(),
                "generate",
                "-g",
                "typescript-fetch",
                "-i",
                "openapi.json",
                "-o",
                "payonce",
                "--global-property",
                "apiDocs=false,modelDocs=false"));
        programs.npm("typescript@7.0.2", "tsc", "--strict", "--module", "node16", "pay.ts");
        String printed = programs.run(List.of("node", "pay.js", Demo.URL, Demo.UNSIGNED_KEY, orderNo, payCode));

        assertThat(printed).contains("201 200 paid wechat true");
        assertThat(Demo.charged(payCode)).isEqualTo(1850);
    }
}
