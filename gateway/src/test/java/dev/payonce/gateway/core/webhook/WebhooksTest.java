package dev.payonce.gateway.core.webhook;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.Shop.payCode;
import static dev.payonce.gateway.support.Shop.sale;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Named.named;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.payonce.gateway.core.alert.Alert;
import dev.payonce.gateway.core.api.Role;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Person;
import dev.payonce.gateway.support.RawServer;
import dev.payonce.gateway.support.Receiver;
import dev.payonce.gateway.support.Receiver.Received;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

@Audited
@Execution(CONCURRENT)
class WebhooksTest {
    private static final String ENDPOINTS = "/v1/webhook-endpoints";

    @AutoClose
    private final Shop shop = new Shop(WECHAT);

    private final String endpoint = shop.api.get(ENDPOINTS).get("/data/0/id");

    @Test
    void anEventIsVerifiedByTheStandardLibraryWithItsOwnSecretOnly() {
        try (var second = new Receiver()) {
            String otherSecret = add(second.url()).get("secret");
            shop.paid("tea", WECHAT, "subject", "奶茶 🧋");

            Received event = shop.awaitEvents("tea", "payment.paid").getFirst();
            assertThat(event.signedWith(otherSecret)).isFalse();
            var altered = new Received(event.headers(), event.body().replace("1850", "1851"), 204);
            assertThat(altered.signedWith(shop.webhookSecret)).isFalse();
            eventually(() -> assertThat(second.taken("tea"))
                    .singleElement()
                    .matches(copy -> copy.signedWith(otherSecret) && copy.id().equals(event.id())));
        }
    }

    @Test
    void anEndpointThatWasDownGetsEachEventLaterWithItsIdAndTheStateThatCausedIt() {
        shop.receiver.answerWith(503);
        shop.pay("tea", "pay_code", payCode(WECHAT, "decline")).expect(201);
        JsonNode failed = shop.await("tea", "failed").json();
        JsonNode paid = shop.paid("tea", WECHAT).json();
        eventually(
                () -> assertThat(shop.receiver.all()).map(Received::type).contains("payment.paid", "payment.failed"));
        List<Received> refused = shop.receiver.all();

        shop.receiver.answerWith(200);
        List<Received> taken = shop.awaitEvents("tea", "payment.failed", "payment.paid");
        assertThat(taken)
                .map(Received::id)
                .hasSameElementsAs(refused.stream().map(Received::id).toList());
        assertThat(taken).allMatch(event -> event.data().equals(event.type().equals("payment.paid") ? paid : failed));
        eventually(() ->
                assertThat(results(shop.api, endpoint)).startsWith("HTTP 503").endsWith("HTTP 200"));
    }

    @Test
    void anEndpointThatNeverAnswersHoldsUpNoOtherEndpointOrMerchant() {
        // Each of the two nodes runs at most 64 jobs for the endpoint, and a try lasts 10 s: this is 70 s of backlog.
        int backlog = 1000;
        try (var silent = new Receiver();
                var neighbour = new Shop(WECHAT)) {
            silent.answerWith(Receiver.HANG);
            String stuck = add(silent.url()).get("id");
            owe(deliverOne("first").id(), stuck, Duration.ZERO, backlog);
            eventually(() -> assertThat(silent.all()).hasSizeGreaterThanOrEqualTo(128));

            deliverOne("second");
            neighbour.paid("tea", WECHAT);
            neighbour.awaitEvents("tea", "payment.paid");
            assertThat(silent.all()).hasSizeLessThan(backlog);
            remove(stuck);
        }
    }

    @Test
    void afterThreeDaysAnEventIsGivenUpWithAnAlertAndCanStillBeReplayed() {
        String event = deliverOne("tea").id();
        shop.receiver.answerWith(500);
        owe(event, endpoint, Duration.ofHours(73), 1);

        eventually(() -> assertThat(shop.alerts()).containsExactly(Alert.Kind.WEBHOOK_ABANDONED));
        eventually(() -> assertThat(owed()).isZero());
        shop.receiver.answerWith(204);
        shop.api.post("/v1/events/" + event + "/replay", "").expect(202);
        eventually(() -> assertThat(results(shop.api, endpoint)).containsExactly("HTTP 204", "HTTP 500", "HTTP 204"));
        assertThat(shop.receiver.all()).map(Received::id).containsOnly(event);
    }

    @Test
    void anOldSecretSignsBesideTheNewOneUntilTheOverlapEnds() {
        String rotate = ENDPOINTS + "/" + endpoint + "/rotate-secret";
        String second = shop.api.post(rotate, "").expect(200).get("secret");
        Received during = deliverOne("during");
        String third =
                shop.api.post(rotate, fields("overlap_seconds", 0)).expect(200).get("secret");
        Received after = deliverOne("after");

        List<String> secrets = List.of(shop.webhookSecret, second, third);
        assertThat(secrets).filteredOn(during::signedWith).containsExactly(shop.webhookSecret, second);
        assertThat(secrets).filteredOn(after::signedWith).containsExactly(third);
        assertThat(shop.api.get(ENDPOINTS).text()).doesNotContain("whsec_");
    }

    @Test
    void noRetryOfARotationEndsTheReceiversSecret() {
        String rotate = ENDPOINTS + "/" + endpoint + "/rotate-secret";
        List<Answer> numbered = Shop.atOnce(
                3, _ -> shop.api.post(rotate, fields("rotation_no", "r1")).expect(200));
        var secrets = new ArrayList<>(List.of(shop.webhookSecret));
        numbered.stream()
                .map(answer -> answer.get("secret"))
                .filter(Objects::nonNull)
                .forEach(secrets::add);
        assertThat(secrets).hasSize(2);
        shop.api.post(rotate, fields("rotation_no", "r1", "overlap_seconds", 0)).expect(422);

        while (secrets.size() < 16) {
            secrets.add(shop.api.post(rotate, "").expect(200).get("secret"));
        }

        assertThat(shop.api.post(rotate, "").expect(409).get("code")).isEqualTo("too_many_secrets");
        assertThat(secrets).allMatch(deliverOne("during")::signedWith);
        shop.api.post(rotate, fields("overlap_seconds", 0)).expect(200);
        assertThat(secrets).noneMatch(deliverOne("after")::signedWith);
    }

    @Test
    void aUrlsTokensAreStoredNowhereAndShownOnlyToThoseWhoManageIt() throws IOException {
        String target = "/in-path-7Q?key=in-query-7Q";
        try (var echo =
                new RawServer(socket -> RawServer.write(socket, "HTTP/1.1 400 No\r\nPOST " + target + "\r\n\r\n"))) {
            String url = echo.url().resolve(target).toString();
            String id = add(url).get("id");
            closeOne(shop.api, "tea");
            eventually(() -> assertThat(results(shop.api, id)).anyMatch(result -> result.contains("POST /****")));

            assertThat(shop.api.get(ENDPOINTS).text()).contains(url);
            assertThat(Person.at(shop, Role.READ_ONLY).get(ENDPOINTS).text())
                    .contains(echo.url() + "****")
                    .doesNotContain("-7Q");
            for (String table : List.of("webhook_endpoint", "rule_change", "rule_state", "delivery", "due_work")) {
                List<String> rows = shop.areas.infra.database.with(handle -> handle.select(
                                "SELECT t::text FROM " + table + " t WHERE merchant_id = ?", shop.id.value())
                        .mapTo(String.class)
                        .list());
                assertThat(rows).isNotEmpty().noneMatch(row -> row.contains("-7Q"));
            }
            remove(id);
        }
    }

    @Test
    void eventsAreListedNewestFirstAndReplayedToTheChosenEndpoint() {
        List<Received> sent = Stream.of("a", "b", "c").map(this::deliverOne).toList();

        assertThat(shop.api.all("/v1/events?limit=2"))
                .map(event -> event.required("id").asString())
                .isEqualTo(sent.reversed().stream().map(Received::id).toList());
        assertThat(shop.api.all("/v1/events?order_no=b"))
                .singleElement()
                .matches(event -> event.at("/payload/data").equals(sent.get(1).data()));

        try (var late = new Receiver()) {
            String replay = "/v1/events/" + sent.getFirst().id() + "/replay";
            shop.api.post(replay, fields("endpoint_id", "ep_none")).expect(404);
            shop.api
                    .post(replay, fields("endpoint_id", add(late.url()).get("id")))
                    .expect(202);
            eventually(() -> assertThat(late.taken("a"))
                    .map(Received::body)
                    .containsExactly(sent.getFirst().body()));
            eventually(() -> assertThat(owed()).isZero());
            assertThat(shop.receiver.all()).hasSize(3);
        }
    }

    @Test
    void addingAUrlAgainIsARepeatAndEndpointsAreLimited() {
        Answer again = shop.api.post(ENDPOINTS, fields("url", shop.receiver.url()));
        assertThat(again.expect(200).get("secret")).isNull();

        for (int count = 1; count < 15; count++) {
            add(shop.receiver.url() + "/" + count);
        }
        assertThat(Shop.atOnce(2, i -> shop.api.post(ENDPOINTS, fields("url", shop.receiver.url() + i))))
                .map(answer -> answer.get("code"))
                .containsExactlyInAnyOrder(null, "too_many_endpoints");
    }

    @Test
    void aRemovedEndpointIsOwedNothing() {
        shop.receiver.answerWith(500);
        closeOne(shop.api, "tea");
        assertThat(owed()).isOne();

        remove(endpoint);
        eventually(() -> assertThat(owed()).isZero());
        assertThat(shop.alerts()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {302, 307})
    void aRedirectIsAFailureAndIsNotFollowed(int status) throws IOException {
        try (var elsewhere = new Receiver();
                var server = new RawServer(socket -> RawServer.write(
                        socket,
                        "HTTP/1.1 %d Moved\r\nLocation: %s\r\nContent-Length: 0\r\n\r\n"
                                .formatted(status, elsewhere.url())))) {
            String id = add(server.url().toString()).get("id");
            closeOne(shop.api, "tea");
            eventually(() -> assertThat(results(shop.api, id)).startsWith("HTTP " + status, "HTTP " + status));
            assertThat(elsewhere.all()).isEmpty();
            remove(id);
        }
    }

    static Stream<Named<RawServer.Script>> bodies() {
        String ok = "HTTP/1.1 200 OK\r\n";
        return Stream.of(
                named("huge", RawServer.endless(ok + "Content-Length: 9999999999\r\n\r\n", "a".repeat(4096), 1)),
                named("endless", RawServer.endless(ok + "Transfer-Encoding: chunked\r\n\r\n", "5\r\nhello\r\n", 0)),
                named("broken", socket -> RawServer.write(socket, ok + "Transfer-Encoding: chunked\r\n\r\nzz\r\n")));
    }

    @ParameterizedTest
    @MethodSource("bodies")
    void aSuccessCountsWhateverItsBody(RawServer.Script script) throws IOException {
        try (var server = new RawServer(script)) {
            String id = add(server.url().toString()).get("id");
            closeOne(shop.api, "tea");
            eventually(() -> assertThat(owed()).isZero());
            assertThat(results(shop.api, id)).containsExactly("HTTP 200");
        }
    }

    @Test
    void anAnswerOfRubbishIsRecordedAsShortPlainText() throws IOException {
        String rubbish = "HTTP/1.1 200 OK\r\nno\0colon" + "!".repeat(5000) + "\r\n\r\n";
        try (var server = new RawServer(socket -> RawServer.write(socket, rubbish))) {
            String id = add(server.url().toString()).get("id");
            closeOne(shop.api, "tea");
            eventually(() -> assertThat(results(shop.api, id)).isNotEmpty().allMatch(r -> r.matches("[ -~]{1,200}")));
            remove(id);
        }
    }

    @Test
    void aNodeWithNoListedNetworksJudgesANameByTheAddressThatItResolvesTo() {
        String database = Stage.newDatabase();
        Shop moved;
        String byName;
        try (Stage.Node lenient = Stage.Node.start(database, Stage.LOOPBACK, _ -> _ -> {})) {
            moved = new Shop(lenient, WECHAT);
            byName = moved.api
                    .post(ENDPOINTS, fields("url", moved.receiver.url().replace("127.0.0.1", "localhost")))
                    .expect(201)
                    .get("id");
        }
        try (Receiver receiver = moved.receiver;
                Stage.Node strict = Stage.Node.start(database, new Targets(List.of()), _ -> _ -> {})) {
            Http api = moved.at(strict);
            Answer refused = api.post(ENDPOINTS, fields("url", receiver.url() + "/new"));
            assertThat(refused.expect(400).get("field")).isEqualTo("url");

            closeOne(api, "tea");
            eventually(() -> assertThat(results(api, byName)).contains("localhost has no address that may be called"));
            assertThat(receiver.all()).isEmpty();
        }
    }

    private Answer add(String url) {
        return shop.api.post(ENDPOINTS, fields("url", url)).expect(201);
    }

    private void remove(String id) {
        shop.api.send("DELETE", ENDPOINTS + "/" + id, new byte[0]).expect(204);
    }

    /** The cheapest way to an event: a checkout that is closed at once. */
    private static void closeOne(Http api, String orderNo) {
        api.post("/v1/payments", sale(orderNo)).expect(201);
        api.post("/v1/payments/" + orderNo + "/close", "").expect(200);
    }

    private Received deliverOne(String orderNo) {
        closeOne(shop.api, orderNo);
        eventually(() -> assertThat(shop.receiver.taken(orderNo)).hasSize(1));
        return shop.receiver.taken(orderNo).getFirst();
    }

    /** How each try at giving the newest event to this endpoint ended. */
    private static List<String> results(Http api, String endpointId) {
        String event = api.get("/v1/events?limit=1").get("/data/0/id");
        return api.get("/v1/events/" + event).list("deliveries").stream()
                .filter(delivery -> delivery.required("endpoint_id").asString().equals(endpointId))
                .map(delivery -> delivery.required("result").asString())
                .toList();
    }

    /** Queues deliveries that are due now, and whose first try was {@code age} ago. */
    private void owe(String event, String endpointId, Duration age, int count) {
        long firstTry = Instant.now().minus(age).toEpochMilli();
        String subject = "webhook/" + event + "/" + endpointId + "/";
        shop.areas.infra.database.with(
                handle -> handle.execute("""
                INSERT INTO due_work (merchant_id, subject, lane, due_at)
                SELECT ?, ? || (? + n), ?, now() FROM generate_series(1, ?) n""", shop.id.value(), subject, firstTry, endpointId, count));
    }

    private int owed() {
        return shop.areas.infra.database.with(handle -> handle.select(
                        "SELECT count(*) FROM due_work WHERE merchant_id = ? AND subject LIKE 'webhook/%'",
                        shop.id.value())
                .mapTo(Integer.class)
                .one());
    }
}
