package dev.payonce.gateway.core.change;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.OnCall.send;
import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.infra.value.Tokens;
import dev.payonce.gateway.operations.audit.Damage;
import dev.payonce.gateway.providers.channel.ChannelSpec;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.MovableStage;
import dev.payonce.gateway.support.OnCall;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class EveryRuleTest {
    private static final Duration HOUR = Duration.ofHours(1);

    @AutoClose
    private static final MovableStage STAGE = new MovableStage();

    private static final Stage.Node SECOND = STAGE.addNode();

    private final Http admin = OnCall.adminAt(STAGE.first);

    @AutoClose
    private final Shop shop = new Shop(STAGE.first, WECHAT);

    private final String merchant = "/v1/admin/merchants/" + shop.id;
    private final String channel = merchant + "/channels/wechat/main";

    @Test
    void aMerchantIsOnboardedOverTheApiAndTakesAPayment() {
        Map<String, Object> name = fields("merchant_no", Tokens.random(8), "name", "茶馆 " + Tokens.random(8));
        String id = admin.post("/v1/admin/merchants", name).expect(201).get("id");
        assertThat(admin.post("/v1/admin/merchants", name).expect(200).get("id"))
                .isEqualTo(id);
        assertThat(admin.all("/v1/admin/merchants?name="
                        + name.get("name").toString().substring(3)))
                .hasSize(1);

        ChannelSpec account = shop.account(WECHAT, "new", "key");
        String channels = "/v1/admin/merchants/" + id + "/channels";
        Map<String, Object> terms = fields(
                "provider",
                "wechat",
                "name",
                "main",
                "url",
                account.url(),
                "credentials",
                account.credentials(),
                "tuning",
                Map.of("poll_ms", 500));
        Answer added = admin.post(channels, terms).expect(201);
        assertThat(added.get("/table/poll_ms")).isEqualTo("500");
        assertThat(added.get("/table/hard_limit_ms"))
                .isEqualTo(admin.get("/v1/admin/providers").get("/data/0/defaults/hard_limit_ms"));
        assertThat(admin.post(channels, terms).expect(200).json()).isEqualTo(added.json());
        terms.put("priority", 3);
        admin.post(channels, terms).expect(422);
        assertThat(admin.post(channels + "/wechat/main/check", "").get("works")).isEqualTo("true");

        Answer key = admin.post("/v1/admin/keys", fields("key_no", "till", "merchant", Long.valueOf(id)))
                .expect(201);
        var till = new Http(SECOND.url(), key.get("key"));
        till.post("/v1/payments", Shop.sale("tea", "pay_code", Shop.payCode(WECHAT, "pay")))
                .expect(201);
        assertThat(till.get("/v1/payments/tea?wait=40").get("status")).isEqualTo("paid");

        List<JsonNode> record = admin.all("/v1/admin/changes?merchant=" + id);
        assertThat(record)
                .map(entry -> entry.get("rule").asString())
                .containsExactly("key/" + key.get("id"), "channel/wechat/main", "merchant/" + id);
        assertThat(record + admin.get(channels).text())
                .doesNotContain(key.get("key"), account.credentials().get("api_v3_key"), "PRIVATE KEY");
    }

    @Test
    void aKeyIsIssuedOnceForItsNumberAndItsEndCannotBeTakenBack() {
        Map<String, Object> terms =
                fields("key_no", "books", "merchant", shop.id.value(), "scopes", List.of("read"), "signed", true);
        List<Answer> answers = Shop.atOnce(4, _ -> admin.post("/v1/admin/keys", terms));
        assertThat(answers)
                .filteredOn(answer -> answer.get("signing_secret") != null)
                .hasSize(1);
        assertThat(answers).map(Answer::status).containsExactlyInAnyOrder(201, 200, 200, 200);
        terms.put("scopes", List.of("payout"));
        assertThat(admin.post("/v1/admin/keys", terms).expect(422).get("field")).isEqualTo("scopes");
        assertThat(admin.post("/v1/admin/keys", fields("key_no", "nobody"))
                        .expect(400)
                        .get("field"))
                .isEqualTo("merchant");

        String key = "/v1/admin/keys/" + answers.getFirst().get("id");
        Map<String, Object> rotation = fields("key_no", "books-2", "overlap_seconds", 0);
        String next = admin.post(key + "/rotate", rotation).expect(201).get("id");
        assertThat(admin.post(key + "/rotate", rotation).expect(200).get("id")).isEqualTo(next);
        admin.post("/v1/admin/keys/" + next + "/revoke", fields("revert_at", STAGE.in(HOUR)))
                .expect(422);
        admin.post("/v1/admin/keys/" + next + "/revoke", fields("reason", "leaked"))
                .expect(200);

        assertThat(revertLatest().expect(422).get("code")).isEqualTo("irreversible");
        assertThat(admin.all("/v1/admin/keys?limit=1&merchant=" + shop.id))
                .map(each -> each.get("status").asString())
                .containsExactly("active", "expired", "revoked");
    }

    @Test
    void aChannelThatIsDisabledForATimeComesBackOnEveryNode() {
        String version = admin.get(channel).get("version");
        Answer disabled = send(
                        admin,
                        "PATCH",
                        channel,
                        "enabled",
                        false,
                        "if_version",
                        Long.valueOf(version),
                        "revert_at",
                        STAGE.in(HOUR))
                .expect(200);
        send(admin, "PATCH", channel, "priority", 9, "if_version", Long.valueOf(version))
                .expect(409);
        eventually(() -> assertThat(enabledAtSecondNode()).isFalse());

        send(admin, "PATCH", channel, "priority", 7, "if_version", Long.valueOf(disabled.get("version")))
                .expect(200);
        STAGE.jump(HOUR);

        eventually(() -> assertThat(enabledAtSecondNode()).isTrue());
        assertThat(admin.get(channel).get("priority")).isEqualTo("7");
    }

    @Test
    void anEditOfOneLimitLeavesAnotherTemporary() {
        String limits = "/v1/accounts/a/limits";
        shop.api
                .post("/v1/accounts", fields("account_no", "a", "currency", "CNY"))
                .expect(201);
        send(shop.api, "PUT", limits, "credit_limit", 500, "revert_at", STAGE.in(HOUR))
                .expect(200);
        Long version = Long.valueOf(latest().get("id"));

        send(shop.api, "PUT", limits, "credit_limit", 500, "daily_limit", 90, "if_version", version)
                .expect(200);
        STAGE.jump(HOUR);

        eventually(() -> assertThat(Stream.of("credit_limit", "daily_limit").map(shop.api.get(limits)::get))
                .containsExactly("0", "90"));
    }

    @Test
    void aPartialChangeLastsAndLeavesTheOtherPartsTemporary() {
        String store = "/v1/stores/s";
        shop.api.post("/v1/stores", fields("store_no", "s", "name", "West")).expect(201);
        send(shop.api, "PATCH", store, "enabled", false, "revert_at", STAGE.in(HOUR))
                .expect(200);
        String until = latest().get("revert_at");

        String version = send(shop.api, "PATCH", store, "name", "East").get("version");
        assertThat(send(shop.api, "PATCH", store, "name", "East").get("version"))
                .as("a retry")
                .isEqualTo(version);
        Answer replaced = shop.api.post(store + "/replace-code", "").expect(200);
        assertThat(latest().get("revert_at")).isEqualTo(until);
        STAGE.jump(HOUR);

        eventually(() -> assertThat(Stream.of("enabled", "name", "code_url").map(shop.api.get(store)::get))
                .containsExactly("true", "East", replaced.get("code_url")));
        send(shop.api, "PATCH", store, "enabled", false, "revert_at", STAGE.in(HOUR))
                .expect(200);
        send(shop.api, "PATCH", store, "enabled", false).expect(200);
        assertThat(latest().get("revert_at"))
                .as("a part that is sent again lasts")
                .isNull();
    }

    @Test
    void aRotatedKeyHasTheExpiryThatTheOldOneWasIssuedWith() {
        Map<String, Object> terms = fields("key_no", "temp", "merchant", shop.id.value(), "expires_at", STAGE.in(HOUR));
        Answer old = admin.post("/v1/admin/keys", terms).expect(201);
        String rotate = "/v1/admin/keys/" + old.get("id") + "/rotate";

        // The second is what a caller does who lost the first answer.
        for (String number : List.of("lost", "again")) {
            assertThat(admin.post(rotate, fields("key_no", number, "overlap_seconds", 600))
                            .expect(201)
                            .get("expires_at"))
                    .isEqualTo(old.get("expires_at"));
        }

        admin.post("/v1/admin/keys", terms).expect(200);
        assertThat(admin.post(rotate, fields("key_no", "lost")).expect(200).get("key"))
                .isNull();
        assertThat(admin.post(rotate, fields("key_no", "temp")).expect(422).get("field"))
                .isEqualTo("key_no");
        terms.remove("expires_at");
        assertThat(admin.post("/v1/admin/keys", terms).expect(422).get("field")).isEqualTo("expires_at");
        Damage.isFound(
                STAGE.jdbcUrl,
                "No key outlasts",
                "UPDATE api_key SET expires_at = NULL, issued_until = NULL WHERE replaces = '" + old.get("id") + "'");
    }

    private boolean enabledAtSecondNode() {
        return SECOND.areas().providers.channels.of(shop.id).getFirst().spec().enabled();
    }

    @Test
    void aWrongCredentialShowsInTheRecordByNameAndCanBeReverted() {
        send(admin, "PATCH", channel, "credentials", Map.of("serial_no", "0BAD"))
                .expect(200);
        assertThat(admin.post(channel + "/check", "").get("works")).isEqualTo("false");
        Answer entry = latest();
        assertThat(entry.get("/to/credentials/serial_no"))
                .startsWith("****")
                .isNotEqualTo(entry.get("/from/credentials/serial_no"));
        assertThat(entry.get("/to/credentials/private_key")).isEqualTo(entry.get("/from/credentials/private_key"));

        revertLatest().expect(201);

        assertThat(admin.post(channel + "/check", "").get("works")).isEqualTo("true");
    }

    @Test
    void aRefusedChangeLeavesNoEntry() {
        String before = latest().get("id");

        assertThat(send(admin, "PATCH", channel, "tuning", Map.of("poll_ms", 99_000))
                        .get("detail"))
                .contains("poll", "reverse_after");
        send(admin, "PATCH", channel, "credentials", Map.of("mch_id", "1")).expect(409);
        send(admin, "PATCH", merchant + "/channels/wechat/none", "enabled", false)
                .expect(404);

        assertThat(latest().get("id")).isEqualTo(before);
    }

    @Test
    void aRemovedEndpointComesBackWithItsSecret() {
        String endpoint =
                "/v1/webhook-endpoints/" + shop.api.get("/v1/webhook-endpoints").get("/data/0/id");
        String rotated = shop.api
                .post(endpoint + "/rotate-secret", fields("overlap_seconds", 0))
                .get("secret");
        assertThat(latest().text()).doesNotContain(rotated, shop.webhookSecret);
        revertLatest().expect(201);
        send(shop.api, "DELETE", endpoint, "reason", "moving").expect(204);
        assertThat(latest().get("actor")).isEqualTo(OnCall.actor(shop.api));

        revertLatest().expect(201);

        shop.paid("tea", WECHAT);
        shop.awaitEvents("tea", "payment.paid");
    }

    @Test
    void aReplacedPrintedCodeCanBePutBack() {
        Answer store = shop.api
                .post("/v1/stores", fields("store_no", "s", "name", "West Lake"))
                .expect(201);
        shop.api.post("/v1/stores/s/replace-code", "").expect(200);
        assertThat(store.get("code_url")).doesNotContain(latest().get("/from/code"));
        send(shop.api, "PATCH", "/v1/stores/s", "name", "East", "if_version", Long.valueOf(store.get("version")))
                .expect(409);

        revertLatest().expect(201);
        assertThat(shop.api.get("/v1/stores/s").get("code_url")).isEqualTo(store.get("code_url"));

        shop.api
                .post("/v1/stores/s/terminals", fields("terminal_no", "t", "kind", "till", "name", "1"))
                .expect(201);
        revertLatest().expect(201);
        assertThat(shop.api.get("/v1/stores/s/terminals/t").get("enabled")).isEqualTo("false");
    }

    @Test
    void termsAndPricesCanBeRevertedAndShowNoRecipient() {
        String terms = merchant + "/settlement-terms";
        send(
                        admin,
                        "PUT",
                        terms,
                        "arrangement",
                        "collected",
                        "provider",
                        "wechat",
                        "recipient",
                        fields("account", "oSupplier_4l80oelYMDE34nY6Xoy", "name", "欧阳锋"))
                .expect(200);
        assertThat(latest().text()).contains("collected").doesNotContain("oSupplier", "欧阳");
        send(admin, "PUT", terms, "arrangement", "direct", "if_version", 0).expect(409);
        revertLatest().expect(201);
        assertThat(admin.get(terms).get("arrangement")).isEqualTo("direct");

        for (int rate : List.of(60, 38)) {
            admin.post(
                            merchant + "/prices",
                            fields("provider", "wechat", "effective_from", "2099-01-01", "rate_bp", rate))
                    .expect(200);
        }
        revertLatest().expect(201);
        assertThat(admin.get(terms).list("prices"))
                .map(price -> price.get("rate_bp").asInt())
                .containsExactly(60);
    }

    @Test
    void aCalendarDayCanBeTakenBack() {
        send(admin, "PUT", "/v1/admin/calendar/2098-10-01", "working", false).expect(200);
        String change = admin.get("/v1/admin/changes?rule=calendar/2098-10-01").get("/data/0/id");

        admin.post("/v1/admin/changes/" + change + "/revert", fields("reason", "wrong year"))
                .expect(201);

        assertThat(admin.get("/v1/admin/calendar?from=2098-10-01").list("data")).isEmpty();
    }

    private Answer latest() {
        return admin.get("/v1/admin/changes/"
                + admin.get("/v1/admin/changes?limit=1&merchant=" + shop.id).get("/data/0/id"));
    }

    private Answer revertLatest() {
        return admin.post("/v1/admin/changes/" + latest().get("id") + "/revert", fields("reason", "a mistake"));
    }
}
