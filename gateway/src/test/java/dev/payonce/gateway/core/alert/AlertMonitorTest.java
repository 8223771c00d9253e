package dev.payonce.gateway.core.alert;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.OnCall.send;
import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.TestProviders.ALIPAY;
import static dev.payonce.gateway.support.TestProviders.UNIONPAY;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.acquiring.payout.Payout;
import dev.payonce.gateway.acquiring.payout.PayoutId;
import dev.payonce.gateway.core.alert.Alert.Kind;
import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.infra.database.Change;
import dev.payonce.gateway.infra.database.Commits;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.providers.channel.TestAuthority;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.MovableStage;
import dev.payonce.gateway.support.OnCall;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The cases give the monitor a time that is days ahead of the clock. Each of their checks is later than the one before. */
class AlertMonitorTest {
    private static final Duration HOUR = Duration.ofHours(1);

    @AutoClose
    private static final MovableStage STAGE = new MovableStage();

    private static final Stage.Node SECOND = STAGE.addNode();

    private static final Http ADMIN = OnCall.adminAt(STAGE.first);
    private static final Http COLLEAGUE = OnCall.adminAt(SECOND);
    private static final AlertMonitor MONITOR = STAGE.first.areas().core.alertMonitor;
    private static Duration ahead = Duration.ofDays(3);

    @AutoClose
    private final Shop shop = new Shop(STAGE.first, WECHAT);

    @Test
    void outcomesThatStayUnknownRaiseOneAlertForTheirAccountUntilTheyAreKnown() {
        shop.qr("shown", WECHAT);
        shop.fault(WECHAT, "callback", "lost", -1);
        shop.fault(WECHAT, "query", "drop", -1);
        shop.fault(WECHAT, "reverse", "drop", -1);
        List<String> orders = List.of("first", "second");
        orders.forEach(order -> shop.pay(order, "pay_code", shop.payersCode(WECHAT, "charge_then_error"))
                .expect(201));
        MONITOR.lookAtData(STAGE.now().minusSeconds(1));
        assertThat(alerts(Kind.UNKNOWN_TOO_LONG, "unresolved")).isEmpty();

        check();
        check();

        assertThat(alerts(Kind.UNKNOWN_TOO_LONG, "open")).singleElement().satisfies(alert -> {
            assertThat(alert.get("subject").asString()).isEqualTo("wechat/" + shop.payee(WECHAT));
            assertThat(alert.get("detail").asString()).endsWith(": 2. The oldest is first.");
        });
        shop.clearFaults(WECHAT);
        orders.forEach(order -> shop.api.get("/v1/payments/" + order + "?wait=40"));
        assertCleared(Kind.UNKNOWN_TOO_LONG);
    }

    @Test
    void anUnhealthyChannelStaysAlertedWhileOneNodeSeesItAndClearsWhenItHeals() {
        shop.fault(WECHAT, "any", "drop", -1);
        IntStream.range(0, 5)
                .forEach(i -> shop.pay("qr" + i, "provider", "wechat").expect(201));
        eventually(() -> {
            MONITOR.lookAtNode(later());
            assertThat(alerts(Kind.CHANNEL_UNHEALTHY, "open")).hasSize(1);
        });
        SECOND.areas().core.alertMonitor.lookAtData(later());
        assertThat(alerts(Kind.CHANNEL_UNHEALTHY, "open")).hasSize(1);

        shop.clearFaults(WECHAT);
        eventually(() -> assertThat(STAGE.first
                        .areas()
                        .providers
                        .channels
                        .of(shop.id)
                        .getFirst()
                        .healthy())
                .isTrue());
        ahead = ahead.plusMinutes(1);

        assertCleared(Kind.CHANNEL_UNHEALTHY);
    }

    @Test
    void aBacklogIsAcknowledgedResolvedRaisedAgainAndClearsWhenTheEndpointCatchesUp() {
        shop.receiver.answerWith(500);
        shop.paid("tea", WECHAT);
        check();
        String alert = "/v1/admin/alerts/"
                + alerts(Kind.WEBHOOK_BACKLOG, "open").getFirst().get("id").asString();

        ADMIN.post(alert + "/acknowledge", fields("note", "calling the shop")).expect(200);
        assertThat(COLLEAGUE.post(alert + "/acknowledge", "").get("acknowledged_by"))
                .isEqualTo(OnCall.actor(ADMIN));
        check();
        assertThat(alerts(Kind.WEBHOOK_BACKLOG, "open")).isEmpty();
        assertThat(alerts(Kind.WEBHOOK_BACKLOG, "acknowledged")).hasSize(1);

        Answer resolved = COLLEAGUE.post(alert + "/resolve", "").expect(200);
        assertThat(resolved.get("resolved_by")).isEqualTo(OnCall.actor(COLLEAGUE));
        assertThat(resolved.get("note")).isEqualTo("calling the shop");
        check();
        String again = alerts(Kind.WEBHOOK_BACKLOG, "open").getFirst().get("id").asString();

        shop.receiver.answerWith(204);
        STAGE.jump(HOUR);
        assertCleared(Kind.WEBHOOK_BACKLOG);
        assertThat(ADMIN.post("/v1/admin/alerts/" + again + "/acknowledge", "")
                        .expect(409)
                        .get("code"))
                .isEqualTo("alert_resolved");
    }

    @Test
    void aDiscrepancyAlertsOnceThenForItsAgeAndBothClearWhenItIsResolved() {
        var disagreement = new Alert(
                shop.id,
                Kind.DISCREPANCY,
                "tea/NOBODYS",
                "another amount",
                STAGE.first.areas().infra.clock.instant());
        raise(disagreement);
        check();
        assertThat(alerts(Kind.DISCREPANCY_AGEING, "open")).hasSize(1);
        assertThat(alerts(Kind.DISCREPANCY, "open")).hasSize(1);

        var finance = new Http(
                STAGE.first.url(),
                shop.areas
                        .core
                        .keys
                        .create(Shop.AUTHOR, shop.id, "finance", Set.of(Scope.RECONCILE, Scope.READ), false)
                        .key());
        String id = finance.get("/v1/discrepancies").get("/data/0/id");
        assertThat(finance.post(
                                "/v1/discrepancies/" + id + "/resolution",
                                fields("outcome", "ours_stands", "resolved_by", "Finance", "reason", "not ours"))
                        .get("status"))
                .isEqualTo("resolved");

        assertCleared(Kind.DISCREPANCY_AGEING);
        assertCleared(Kind.DISCREPANCY);
        raise(disagreement);
        assertThat(alerts(Kind.DISCREPANCY, "unresolved")).isEmpty();
    }

    @Test
    void aCertificateAlertsNearItsEndAndClearsWhenItIsRemoved() {
        TestAuthority ours = TestAuthority.root("merchant");
        String channel = "/v1/admin/merchants/" + shop.id + "/channels/wechat/main";
        assertThat(send(ADMIN, "PATCH", channel, "credentials", Map.of("certificate", ours.pem()))
                        .get("detail"))
                .contains("serial_no");
        send(
                        ADMIN,
                        "PATCH",
                        channel,
                        "credentials",
                        Map.of(
                                "certificate",
                                ours.pem(),
                                "serial_no",
                                ours.certificate().getSerialNumber().toString(16)))
                .expect(200);
        MONITOR.watchCertificate("tls_certificate", ours.certificate());

        Instant near = TestAuthority.END.minus(Duration.ofDays(29));
        MONITOR.lookAtData(near);
        MONITOR.lookAtNode(near);

        assertThat(ADMIN.all("/v1/admin/alerts?kind=certificate_expiring"))
                .map(alert -> alert.get("subject").asString())
                .contains("wechat/main/certificate")
                .anyMatch(subject -> subject.startsWith("tls_certificate/"));
        send(ADMIN, "PATCH", channel, "credentials", Map.of("certificate", "")).expect(200);
        assertCleared(Kind.CERTIFICATE_EXPIRING);
    }

    @Test
    void eachProvidersOwnCertificateIsWatched() {
        shop.open(ALIPAY, "certificate");
        shop.open(UNIONPAY, "certificate");

        assertThat(STAGE.execute(
                        "UPDATE channel SET certificate_expires_at = business_now() WHERE merchant_id = ? AND certificate_expires_at > business_now()",
                        shop.id.value()))
                .isEqualTo(2);
        check();

        assertThat(alerts(Kind.CERTIFICATE_EXPIRING, "open"))
                .hasSize(2)
                .allMatch(alert -> alert.get("subject").asString().endsWith("/last_week"));
    }

    @Test
    void anExpiryThatIsRefusedCallsAPerson() {
        String endpoint =
                "/v1/webhook-endpoints/" + shop.api.get("/v1/webhook-endpoints").get("/data/0/id");
        send(shop.api, "DELETE", endpoint, "revert_at", STAGE.in(HOUR)).expect(204);

        String rival = shop.api
                .post("/v1/webhook-endpoints", fields("url", shop.receiver.url()))
                .expect(201)
                .get("id");
        STAGE.jump(HOUR);
        check();
        assertThat(alerts(Kind.EXPIRY_STUCK, "open")).hasSize(1);

        send(shop.api, "DELETE", "/v1/webhook-endpoints/" + rival).expect(204);

        STAGE.jump(HOUR);
        assertThat(shop.areas.core.endpoints.of(shop.id)).hasSize(1);
        assertCleared(Kind.EXPIRY_STUCK);
    }

    @Test
    void aFailedPayoutWaitsForAPerson() {
        var id = new PayoutId(shop.id, "leaves");
        shop.fault(WECHAT, "payout", "fails_later", 1, "after_ms", 1);
        new Http(
                        STAGE.first.url(),
                        shop.areas
                                .core
                                .keys
                                .create(Shop.AUTHOR, shop.id, "payouts", Set.of(Scope.PAYOUT), false)
                                .key())
                .post(
                        "/v1/payouts",
                        fields(
                                "payout_no",
                                "leaves",
                                "amount",
                                5000,
                                "currency",
                                "CNY",
                                "provider",
                                "wechat",
                                "recipient",
                                fields("account", "oSupplier_4l80oelYMDE34nY6Xoy"),
                                "remark",
                                "tea"))
                .expect(201);

        assertThat(shop.areas.acquiring.payouts.get(id, Duration.ofSeconds(40)).status())
                .isEqualTo(Payout.Status.FAILED);
        check();

        assertThat(alerts(Kind.PAYOUT_FAILED, "open")).hasSize(1);
    }

    private static Instant later() {
        ahead = ahead.plusSeconds(1);
        return STAGE.first.areas().infra.clock.instant().plus(ahead);
    }

    private static void check() {
        MONITOR.lookAtData(later());
    }

    private static void raise(Alert alert) {
        try (var commits = new Commits(STAGE.first.areas().infra.database)) {
            var change = new Change();
            Alerts.raise(change, alert);
            commits.commit(change);
        }
    }

    private void assertCleared(Kind kind) {
        eventually(() -> {
            check();
            assertThat(alerts(kind, "unresolved")).isEmpty();
        });
        assertThat(alerts(kind, "resolved"))
                .anyMatch(alert -> alert.get("resolved_by").isNull());
    }

    private List<JsonNode> alerts(Kind kind, String status) {
        return ADMIN.all("/v1/admin/alerts?merchant=%s&kind=%s&status=%s".formatted(shop.id, Names.of(kind), status));
    }
}
