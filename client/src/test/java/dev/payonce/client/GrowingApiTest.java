package dev.payonce.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.generator.Generator;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** What the description gains reaches the client with no edit to it. */
class GrowingApiTest {
    private static final String TIP = """
            {"type": "object", "description": "For the staff. Costs $0, and is < 100% */ @of the amount.",
             "required": ["amount"], "properties": {
               "amount": {"type": "integer"},
               "staff_code": {"type": "string", "x-secret": true}}}""";

    private static final String EVENT = """
            {"post": {"requestBody": {"content": {"application/json": {"schema": {"properties": {
              "data": {"$ref": "#/components/schemas/Payment"}}}}}}}}""";

    private static final String PROGRAM = """
            package dev.payonce.client;

            class Shop {
                public static void main(String[] none) {
                    var request = new Payment.Request("A", 1850, "CNY", "Tea").testTip(new Payment.RequestTestTip(200));
                    System.out.println(Json.plainFields(request.values()).get("test_tip"));

                    var older = new Payment("A", Payment.Status.PAID, 1850, "CNY", 1850, "CNY", "Tea", null, null, null,
                            null, null, null, 0, null, null, null, null, null, null, null, null, null, null, null, null,
                            null, null, null, null, null);
                    System.out.println(older.testTip());

                    var payload = Json.MAPPER.createObjectNode().put("type", "payment.test_tipped");
                    var data = payload.putObject("data");
                    data.setAll((tools.jackson.databind.node.ObjectNode) Json.MAPPER.valueToTree(older));
                    data.putObject("test_tip").put("amount", 200).put("staff_code", "1234");
                    System.out.println(((Event.PaymentTestTipped) Events.read("1", payload)).data().testTip());
                }
            }""";

    @TempDir
    Path folder;

    @Test
    void newFieldsAndEventsAppearAndTheOlderConstructorStays() throws IOException, InterruptedException {
        JsonNode grown = Json.MAPPER.readTree(Description.FILE);
        grown.withObject("/components/schemas/Payment/properties").set("test_tip", Json.MAPPER.readTree(TIP));
        grown.withObject("/components/schemas/PaymentRequest/properties").set("test_tip", Json.MAPPER.readTree(TIP));
        grown.withObject("/webhooks").set("payment.test_tipped", Json.MAPPER.readTree(EVENT));
        Path description = Files.writeString(folder.resolve("openapi.json"), grown.toString());
        Files.writeString(folder.resolve("Shop.java"), PROGRAM);

        Generator.main(new String[] {description.toString(), "src/main/types.txt", folder.toString()});
        compile(folder, Path.of("src/main/java"));

        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String classPath = folder + File.pathSeparator + System.getProperty("java.class.path");
        String printed = new Programs(folder, Map.of()).run(List.of(java, "-cp", classPath, "dev.payonce.client.Shop"));
        assertThat(printed.lines()).endsWith("{amount=200}", "null", "TestTip[amount=200, staffCode=[secret]]");
    }

    private void compile(Path... roots) throws IOException {
        List<String> arguments = new ArrayList<>(List.of("-proc:none", "-d", folder.toString()));
        for (Path root : roots) {
            try (Stream<Path> files = Files.walk(root)) {
                files.map(Path::toString).filter(file -> file.endsWith(".java")).forEach(arguments::add);
            }
        }
        var errors = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler().run(null, errors, errors, arguments.toArray(String[]::new));
        assertThat(status).as("%s", errors.toString(StandardCharsets.UTF_8)).isZero();
    }
}
