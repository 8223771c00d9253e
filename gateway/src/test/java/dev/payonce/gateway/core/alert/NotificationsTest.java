package dev.payonce.gateway.core.alert;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.OnCall.send;
import static dev.payonce.gateway.support.Shop.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.alert.Alert.Kind;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.value.MerchantId;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.OnCall;
import dev.payonce.gateway.support.Receiver;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The cases stay apart by each taking a kind of its own. */
@Execution(ExecutionMode.CONCURRENT)
class NotificationsTest {
    private static final String DESTINATIONS = "/v1/admin/alert-destinations";

    @AutoClose
    private static OnCall onCall;

    @BeforeAll
    static void open() {
        onCall = new OnCall();
    }

    @Test
    void aStandardWebhookHearsOnceOfAnAlertThatBothNodesRaiseThenOfItsEnd() {
        try (var receiver = new Receiver()) {
            receiver.answerWith(503);
            Answer added = add("hook", "standard", receiver.url(), null, Kind.RETURN_FAILED)
                    .expect(201);
            String secret = added.get("secret");
            assertThat(add("hook", "standard", receiver.url(), null, Kind.RETURN_FAILED)
                            .expect(200)
                            .get("secret"))
                    .isNull();
            add("hook", "standard", receiver.url() + "/other", null, Kind.RETURN_FAILED)
                    .expect(422);

            Shop.atOnce(4, i -> raise(i % 2 == 0 ? onCall.first : onCall.second, Kind.RETURN_FAILED, 1, "closed card"));
            eventually(() -> assertThat(status("hook").get("last_error")).isEqualTo("HTTP 503"));
            String id = onCall.admin.get("/v1/admin/alerts?kind=return_failed").get("/data/0/id");
            onCall.admin.post("/v1/admin/alerts/" + id + "/resolve", "").expect(200);
            receiver.answerWith(204);

            eventually(() -> assertThat(status("hook").get("waiting")).isEqualTo("0"));
            assertThat(receiver.all())
                    .allMatch(each -> each.signedWith(secret) && each.id().startsWith(id))
                    .filteredOn(each -> each.answered() == 204)
                    .map(Receiver.Received::type)
                    .containsExactly("alert.raised", "alert.resolved");
            assertThat(status("hook").get("last_error")).isNull();
        }
    }

    @ParameterizedTest
    @CsvSource({"dingtalk, PAYOUT_FAILED", "wecom, PAYOUT_RETURNED", "feishu, SETTLEMENT_FAILED"})
    void aBotGetsASignedMessageAndThenAStormAsOneSummary(String format, Kind kind) throws IOException {
        try (var room = new ChatRoom(format)) {
            add(format, format, room.url(), format.equals("wecom") ? null : ChatRoom.SECRET, kind)
                    .expect(201);
            raise(onCall.first, kind, 1, "余额不足 <at user_id=\"all\">\nPayOnce");
            eventually(() -> assertThat(room.messages).hasSize(1));

            raise(onCall.second, kind, 300, "很长".repeat(500));

            eventually(() -> assertThat(status(format).get("waiting")).isEqualTo("0"));
            assertThat(room.messages).hasSize(2);
            assertThat(room.messages.getFirst().text())
                    .contains("PayOnce", Names.of(kind), "余额不足", "alr_")
                    .doesNotContain("<at", "\nPayOnce");
            assertThat(room.messages.getLast().text()).contains(Names.of(kind) + " × 299");
            assertThat(Duration.between(
                            room.messages.getFirst().at(),
                            room.messages.getLast().at()))
                    .as("twenty a minute at most")
                    .isGreaterThan(Duration.ofSeconds(3));
            assertThat(status(format).text()
                            + onCall.admin
                                    .get("/v1/admin/changes?rule=alert_destination/" + format)
                                    .text())
                    .doesNotContain(ChatRoom.TOKEN, ChatRoom.SECRET);
        }
    }

    @ParameterizedTest
    @CsvSource({"dingtalk, 310000", "feishu, 19021"})
    void aWrongSecretIsSeenInsideThe200AndTheMessageWaitsUntilItIsPutRight(String format, String code)
            throws IOException {
        try (var room = new ChatRoom(format)) {
            String name = "wrong-" + format;
            add(name, format, room.url(), "SECwrong", Kind.OVERDUE).expect(201);
            onCall.admin.post(DESTINATIONS + "/" + name + "/test", "").expect(202);
            eventually(() -> assertThat(status(name).get("last_error")).isEqualTo(code + " refused"));

            send(onCall.admin, "PATCH", DESTINATIONS + "/" + name, "secret", ChatRoom.SECRET)
                    .expect(200);

            eventually(() -> assertThat(room.messages)
                    .singleElement()
                    .matches(message -> message.text().contains("test")));
        }
    }

    @Test
    void aBotThatSaysTooFastIsLeftAloneAndTheOthersHearOfIt() throws IOException {
        try (var room = new ChatRoom("dingtalk")) {
            room.refusals.add(410_100);
            add("throttled", "dingtalk", room.url(), ChatRoom.SECRET, Kind.REFUND_STUCK)
                    .expect(201);
            raise(onCall.first, Kind.REFUND_STUCK, 1, "NOT_ENOUGH");
            eventually(() -> assertThat(status("throttled").get("failures")).isEqualTo("1"));

            assertThat(
                            onCall.execute(
                                    "UPDATE alert_destination SET failures = 1 WHERE name = 'throttled' AND next_try_at > now() + '8 minutes'"))
                    .isOne();
            onCall.first.areas().core.alertMonitor.lookAtData(Instant.now().plusSeconds(3600));
            assertThat(onCall.admin
                            .get("/v1/admin/alerts?kind=destination_failing")
                            .text())
                    .contains("throttled");

            send(onCall.admin, "DELETE", DESTINATIONS + "/throttled").expect(204);
            onCall.admin.get(DESTINATIONS + "/throttled").expect(404);
        }
    }

    @Test
    void aDisabledDestinationIsOwedNothing() {
        try (var receiver = new Receiver()) {
            add("muted", "standard", receiver.url(), null, Kind.PAYOUT_STUCK).expect(201);
            send(onCall.admin, "PATCH", DESTINATIONS + "/muted", "enabled", false)
                    .expect(200);

            raise(onCall.first, Kind.PAYOUT_STUCK, 1, "NOT_ENOUGH");

            assertThat(status("muted").get("waiting")).isEqualTo("0");
            assertThat(receiver.all()).isEmpty();
        }
    }

    private static Answer add(String name, String format, String url, String secret, Kind kind) {
        return onCall.admin.post(
                DESTINATIONS,
                fields("name", name, "format", format, "url", url, "secret", secret, "kinds", List.of(kind)));
    }

    private static Answer status(String name) {
        return onCall.colleague.get(DESTINATIONS + "/" + name).expect(200);
    }

    /** Raises so many in one commit, with subjects that count from 0. */
    private static boolean raise(Stage.Node node, Kind kind, int count, String detail) {
        try (var commits = new Commits(node.areas().infra.database)) {
            var change = new Change();
            IntStream.range(0, count)
                    .forEach(i -> Alerts.raise(
                            change, new Alert(MerchantId.INSTALLATION, kind, "order" + i, detail, Instant.now())));
            return commits.commit(change);
        }
    }
}
