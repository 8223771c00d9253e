package dev.payonce.gateway.app.cli;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.Shop.payCode;
import static dev.payonce.gateway.support.Shop.sale;
import static dev.payonce.gateway.support.Stage.SANDBOX;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static java.nio.file.attribute.PosixFilePermissions.fromString;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.payonce.gateway.app.cli.Operator.Run;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.providers.channel.TestAuthority;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Person;
import dev.payonce.gateway.support.Receiver;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class ServeTest {
    @TempDir
    Path home;

    private Operator operator;

    @BeforeEach
    void sitDown() {
        operator = new Operator(home);
    }

    @AfterEach
    void leave() {
        operator.close();
    }

    @Test
    void aNewUserSetsUpPaysAndStopsInTheMiddleOfAPayment() throws Exception {
        operator.start("merchant create 茶店").exits(0);
        assertThat(Files.getPosixFilePermissions(home.resolve("data/master.key")))
                .isEqualTo(fromString("rw-------"));
        Run gateway = operator.start("serve --port 0");
        URI url = gateway.awaitUrl();
        JsonNode first = operator.json("key create --merchant 茶店 --label counter");
        var api = new Http(url, first.required("key").asString());
        JsonNode account = operator.addChannel("茶店", "wechat", Map.of());
        operator.addChannel("茶店", "unionpay", Map.of());
        assertThat(operator.json("channel check --merchant 茶店")).hasSize(2);
        assertThat(operator.start("channel list").exits(0).out())
                .contains(account.required("payee").asString())
                .doesNotContain(account.at("/credentials/api_v3_key").asString());

        api.post("/v1/payments", sale("first", "pay_code", payCode(WECHAT, "pay")))
                .expect(201);
        assertThat(api.get("/v1/payments/first?wait=30").get("status")).isEqualTo("paid");
        assertNoPretendControls(api);
        try (var receiver = new Receiver()) {
            api.post("/v1/webhook-endpoints", fields("url", receiver.url())).expect(400);
        }
        String temporary = operator.json("user create first-admin --role admin")
                .required("temporary_password")
                .asString();
        assertThat(Person.stranger(url)
                        .post("/console/session", Map.of("name", "first-admin", "password", temporary))
                        .get("/user/must_set_up"))
                .isEqualTo("true");

        assertThat(operator.start("serve --port 0").refusal()).contains("Another gateway is already running");
        assertThat(operator.start("serve --data other --port", url.getPort()).refusal())
                .contains("Cannot listen on port " + url.getPort());
        assertThat(operator.start("demo --data data").refusal()).contains("a real installation");

        String firstId = first.required("id").asString();
        var rotated = new Http(
                url, operator.json("key rotate", firstId).required("key").asString());
        api.get("/v1/payments/first").expect(200);
        operator.json("key revoke", firstId);
        eventually(() -> api.get("/v1/payments/first").expect(401));

        List<ProcessHandle> children = gateway.process().descendants().toList();
        String slow = payCode(WECHAT, "slow", "after_ms", 2000);
        var answer = CompletableFuture.supplyAsync(() -> rotated.post("/v1/payments", sale("slow", "pay_code", slow)));
        eventually(
                () -> assertThat(SANDBOX.get("/sandbox/trades?pay_code=" + slow).list("data"))
                        .hasSize(1));
        gateway.terminate();

        answer.join().expect(201);
        assertThat(children).isNotEmpty().noneMatch(ProcessHandle::isAlive);
        assertThat(gateway.err().lines())
                .map(Json.MAPPER::readTree)
                .allMatch(line -> line.has("time") && line.has("level"))
                .anyMatch(line -> line.required("message").asString().equals("Stopped"));
    }

    @Test
    void aNameThatTwoMerchantsHaveNamesNeither() throws Exception {
        operator.environment.put("PAYONCE_DATABASE", Stage.emptyDatabase());
        operator.json("merchant create shop");
        operator.json("merchant create shop --number east");

        assertThat(operator.start("key create --merchant shop").exits(1).err())
                .contains("id=1 (shop, no number)", "number east");
        assertThat(operator.json("merchant change east --name tea")
                        .required("id")
                        .asInt())
                .isEqualTo(2);
        assertThat(operator.json("merchant change id=1 --number west")
                        .required("name")
                        .asString())
                .isEqualTo("shop");
    }

    @Test
    void aChannelIsChangedOnlyInWhatIsGivenAndAWrongCredentialFailsItsCheck() throws Exception {
        operator.environment.put("PAYONCE_DATABASE", Stage.emptyDatabase());
        operator.json("merchant create shop");
        operator.addChannel("shop", "wechat", Shop.QUICK);
        operator.json("channel disable --merchant shop --provider wechat");

        JsonNode changed = operator.json(
                "channel add --merchant shop --provider wechat --priority 5 --tune poll_ms= --set serial_no=ABCDEF");

        assertThat(changed.required("priority").asInt()).isEqualTo(5);
        assertThat(changed.required("enabled").asBoolean()).isFalse();
        assertThat(changed.required("url").asString()).isEqualTo(SANDBOX.base().toString());
        assertThat(changed.required("tuning").propertyNames())
                .contains("hard_limit_ms")
                .doesNotContain("poll_ms");
        assertThat(operator.start("channel check --merchant shop").exits(1).out())
                .containsPattern("wechat +main +no +\\w");
    }

    @Test
    void aSecondNodeNeedsTheFirstOnesMasterKeyAndServesTls() throws Exception {
        String database = Stage.emptyDatabase();
        operator.json("key create --admin --data", home.resolve("first"), "--database", database);
        assertThat(operator.start("serve --port 0 --data first").refusal()).contains("no database of its own");

        Files.writeString(home.resolve("node.properties"), "port=0\ndatabase=" + database + "\n");
        assertThat(operator.start("serve --config node.properties").refusal())
                .contains("master.key is missing", "Restore");
        assertThat(home.resolve("data/master.key")).doesNotExist();
        operator.environment.put("PAYONCE_MASTER_KEY", Base64.getEncoder().encodeToString(new byte[32]));
        assertThat(operator.start("serve --config node.properties").refusal()).contains("is not the key", "Restore");

        operator.environment.put("PAYONCE_MASTER_KEY", Operator.read(home.resolve("first/master.key")));
        SSLContext trusting = newCertificate();
        operator.environment.put("PAYONCE_TLS_CERTIFICATE", "chain.pem");
        operator.environment.put("PAYONCE_TLS_KEY", "other.pem");
        writePem(
                "other.pem",
                "PRIVATE KEY",
                TestAuthority.root("other").keys().getPrivate().getEncoded());
        assertThat(operator.start("serve --config node.properties").refusal()).contains("is not the key of");

        operator.environment.put("PAYONCE_TLS_KEY", "key.pem");
        URI url = operator.start("serve --config node.properties").awaitUrl();
        assertThat(url).hasScheme("https");
        try (var client = HttpClient.newBuilder().sslContext(trusting).build()) {
            var ready = HttpRequest.newBuilder(url.resolve("/ready")).build();
            assertThat(client.send(ready, HttpResponse.BodyHandlers.ofString()).statusCode())
                    .isEqualTo(200);
        }
    }

    @Test
    void theAuditFailsOnABrokenPromiseAndSetsUpNothingInAWrongPlace() throws Exception {
        String database = Stage.emptyDatabase();
        assertThat(operator.start("audit --data nowhere").refusal()).contains("no PayOnce database in nowhere");
        assertThat(operator.start("key list --database", database).refusal()).contains("has not been set up");
        assertThat(home.resolve("nowhere")).doesNotExist();
        assertThat(home.resolve("data")).doesNotExist();

        try (var node = Stage.Node.start(database, Stage.LOOPBACK, _ -> _ -> {});
                var shop = new Shop(node, WECHAT);
                var connection = DriverManager.getConnection(database);
                var statement = connection.createStatement()) {
            shop.paid("tampered", WECHAT);
            statement.execute("UPDATE payment SET amount = amount + 1");
        }
        assertThat(operator.start("audit --database", database).exits(1).out()).containsPattern("(?m)^no +1 ");
    }

    @Test
    void aPasswordIsNeverQuotedBack() {
        assumeTrue(Stage.jdbcUrl().contains("password="), "This server asks for no password");
        String url = Stage.jdbcUrl().replaceFirst("password=\\w+", "password=hunter2");
        assertThat(operator.start("audit --database", url).refusal()).contains("password authentication failed");
        assertThat(operator.start("audit --database", url + "%").refusal()).contains("database (from --database)");
        assertThat(operator.start("serve --databse", url).exits(2).err()).contains("--databse");
        assertThat(operator.logs()).doesNotContain("hunter2");
    }

    /** Writes chain.pem and key.pem, and returns a client's trust in them. */
    private SSLContext newCertificate() throws Exception {
        var keytool = new ArrayList<>(List.of(Operator.tool("keytool")));
        String options = "-genkeypair -alias a -keyalg EC -dname CN=a -ext san=ip:127.0.0.1 -keystore a.p12";
        keytool.addAll(List.of((options + " -storepass secret").split(" ", -1)));
        operator.launch(keytool).exits(0);
        KeyStore store = KeyStore.getInstance(home.resolve("a.p12").toFile(), "secret".toCharArray());
        writePem("chain.pem", "CERTIFICATE", store.getCertificate("a").getEncoded());
        writePem(
                "key.pem",
                "PRIVATE KEY",
                store.getKey("a", "secret".toCharArray()).getEncoded());
        var trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        var context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context;
    }

    /** Every path that the demo's sources name, so that a new one is covered too, and the sandbox's own. */
    private static void assertNoPretendControls(Http api) throws Exception {
        var paths = new TreeSet<>(
                List.of("/sandbox/clock", "/sandbox/pay-codes", "/sandbox/trades", "/assets/../demo/phone.js"));
        try (Stream<Path> sources = Files.list(Path.of("src/main/java/dev/payonce/gateway/app/demo"))) {
            sources.map(Operator::read)
                    .flatMap(source ->
                            Pattern.compile("(/demo/[^\"]+)\"").matcher(source).results())
                    .forEach(path -> paths.add(path.group(1).replaceAll("\\{.*}", "1")));
        }
        assertThat(paths)
                .contains("/demo/clock", "/demo/pay-codes", "/demo/day-ends", "/demo/credit-days", "/demo/phone.js");
        for (String path : paths) {
            api.get(path).expect(404);
            api.post(path, fields()).expect(404);
        }
        assertThat(api.get("/till").expect(200).text()).doesNotContain("/demo/");
    }

    private void writePem(String file, String kind, byte[] der) throws Exception {
        String base64 = Base64.getMimeEncoder().encodeToString(der);
        Files.writeString(
                home.resolve(file), "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n".formatted(kind, base64));
    }
}
