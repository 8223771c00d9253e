package dev.payonce.gateway.app.cli;

import static dev.payonce.gateway.support.Shop.sale;
import static dev.payonce.gateway.support.Stage.SANDBOX;
import static java.nio.file.attribute.PosixFilePermissions.fromString;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.app.cli.Operator.Run;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.support.BankClient;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Person;
import dev.payonce.gateway.support.Shop;
import dev.payonce.sandbox.Sandbox;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class DemoTest {
    @Test
    void thePrintedLinePaysAndAUsedFolderKeepsItsKeysAndItsTimeOnAFreshSandbox(@TempDir Path home) throws Exception {
        Path readyFile = home.resolve("demo-data/demo.json");
        try (var earlier = Sandbox.start(0, null);
                var fresh = Sandbox.start(0, null);
                var operator = new Operator(home)) {
            Run first = operator.start("demo --port 0 --sandbox", earlier.url());
            var url = first.awaitUrl();
            JsonNode before = Json.MAPPER.readTree(readyFile);
            assertThat(Files.getPosixFilePermissions(readyFile)).isEqualTo(fromString("rw-------"));
            assertThat(before.required("pid").asLong())
                    .isEqualTo(first.process().pid());
            var curl = Pattern.compile("curl (\\S+)/v1/payments -H 'Authorization: Bearer (\\w+)'.* -d '(.*)'")
                    .matcher(first.out());
            assertThat(curl.find()).isTrue();
            assertThat(curl.group(1)).isEqualTo(url.toString());
            String order = new Http(url, curl.group(2))
                    .post("/v1/payments", curl.group(3))
                    .expect(201)
                    .get("order_no");
            assertPaid(new Http(url, curl.group(2)), order);
            new Http(url, curl.group(2))
                    .post("/demo/clock", Map.of("seconds", 7200))
                    .expect(200);
            first.kill();

            Run second = operator.start("demo --port 0 --sandbox", fresh.url());
            var api = new Http(second.awaitUrl(), before.required("api_key").asString());
            JsonNode after = Json.MAPPER.readTree(readyFile);
            assertThat(after.required("api_key")).isEqualTo(before.required("api_key"));
            assertThat(after.required("admin_key")).isEqualTo(before.required("admin_key"));
            assertPaid(api, order);
            assertThat(api.get("/demo/clock").get("offset_seconds")).isEqualTo("7200");
            Person.stranger(api.base())
                    .post(
                            "/console/session",
                            Map.of("name", "finance", "password", before.required("console_password")))
                    .expect(200);
            api.post("/v1/payments", sale("again", "pay_code", "281234567890123456"))
                    .expect(201);
            assertPaid(api, "again");
            assertThat(operator.start("audit").exits(0).err()).contains("demo-data");
            assertThat(operator.start("serve --data demo-data").refusal()).contains("the demo's");

            second.terminate();
            assertThat(readyFile).doesNotExist();
            // As after a restore, the folder no longer says that it was a demo's.
            Files.delete(home.resolve("demo-data/demo-state.json"));
            assertThat(operator.start("serve --port 0 --data demo-data").refusal())
                    .contains("clock was moved");
        }
    }

    @Test
    void theSecondBankIsLinkedAndThePrintedLinesTransferToIt(@TempDir Path home) {
        try (var operator = new Operator(home)) {
            Run demo = operator.start("demo --second-bank --port 0 --sandbox", SANDBOX.base());
            var url = demo.awaitUrl();
            var lines = Pattern.compile(
                    "/v1/transfers -H 'Authorization: Bearer (\\w+)'.* -d '(.*)'\\s+curl (\\S+)/v1/accounts/bob -H 'Authorization: Bearer (\\w+)'");
            Shop.eventually(() -> assertThat(demo.out()).containsPattern(lines));
            var curl = lines.matcher(demo.out()).results().findFirst().orElseThrow();
            var a = new BankClient(new Http(url, curl.group(1)));

            String number =
                    a.api().post("/v1/transfers", curl.group(2)).expect(201).get("transfer_no");

            assertThat(a.ending(number)).isEqualTo("succeeded");
            assertThat(new BankClient(new Http(URI.create(curl.group(3)), curl.group(4))).funds("bob"))
                    .containsExactly(105_000L, 0L);
            demo.terminate();
        }
    }

    private static void assertPaid(Http api, String order) {
        assertThat(api.get("/v1/payments/" + order + "?wait=30").get("status")).isEqualTo("paid");
    }
}
