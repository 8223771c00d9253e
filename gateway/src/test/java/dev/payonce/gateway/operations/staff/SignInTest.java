package dev.payonce.gateway.operations.staff;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.gateway.core.api.Role;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.OnCall;
import dev.payonce.gateway.support.Person;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Audited
class SignInTest {
    private static final String PASSWORD = "a random one, 4F7QZ";
    private static final String SESSION = "/console/session";
    private static final Person STRANGER = Person.stranger(Stage.FIRST.url());

    @AutoClose
    private static final Shop SHOP = new Shop();

    @Test
    void anInvitedUserChoosesAPasswordAndAnAuthenticatorAndEachCodeWorksOnce() {
        Http admin = OnCall.adminAt(Stage.FIRST);
        String name = "new-" + SHOP.id;
        String temporary = admin.post("/v1/admin/users", fields("name", name, "role", "finance"))
                .expect(201)
                .get("temporary_password");
        Answer first = enter(STRANGER, name, temporary, null);
        Person invited = STRANGER.after(first).lookingAt(SHOP.id);
        invited.get("/v1/payments").expect(403);
        invited.get("/v1/admin/switches").expect(403);

        var phone = new Totp(first.get("/user/offered_secret"));
        Instant now = Instant.now();
        var choice =
                fields("current_password", temporary, "password", "长长的口令 is a good one", "code", phone.codeAt(now));
        Person ready = invited.after(invited.post(SESSION + "/credentials", choice));
        ready.get("/v1/payments").expect(200);
        invited.get("/v1/payments").expect(401);

        Person elsewhere = Person.stranger(Stage.SECOND.url());
        String chosen = (String) choice.get("password");
        assertThat(enter(elsewhere, name, chosen, null).get("code")).isEqualTo("code_required");
        assertThat(enter(elsewhere, name, chosen, phone.codeAt(now)).get("code"))
                .isEqualTo("wrong_credentials");
        assertThat(enter(elsewhere, name, chosen, phone.codeAt(now.plusSeconds(30)))
                        .expect(200)
                        .get("/user/offered_secret"))
                .isNull();

        String again =
                admin.post("/v1/admin/users/" + name + "/reset", "").expect(200).get("temporary_password");
        ready.get("/v1/payments").expect(401);
        assertThat(enter(STRANGER, name, again, null).get("/user/must_set_up")).isEqualTo("true");
        assertThat(admin.get("/v1/admin/changes?limit=200").text())
                .contains("user/" + name, "credentials/" + name, OnCall.actor(admin))
                .doesNotContain(temporary, again);
    }

    @Test
    void guessesAreCountedAcrossNodesButCannotLockOutAKnownBrowser() {
        String name = Person.add(SHOP, Role.OPERATOR, false, PASSWORD);
        Person known = STRANGER.after(enter(STRANGER, name, PASSWORD, null));

        List<Integer> statuses = Shop.atOnce(
                14,
                i -> enter(Person.stranger((i % 2 == 0 ? Stage.FIRST : Stage.SECOND).url()), name, "guess " + i, null)
                        .status());

        assertThat(statuses).filteredOn(status -> status == 401).hasSize(10);
        assertThat(enter(STRANGER, name, PASSWORD, null).expect(429).headers().firstValue("Retry-After"))
                .isPresent();
        enter(known, name, PASSWORD, null).expect(200);
    }

    @Test
    void strangersWhoFillTheirQueueAreRefusedAndAKnownBrowserStillGetsIn() {
        try (var node = Stage.Node.start(Stage.newDatabase(), Stage.LOOPBACK, _ -> _ -> {});
                var shop = new Shop(node)) {
            Person stranger = Person.stranger(node.url());
            String name = Person.add(shop, Role.OPERATOR, false, PASSWORD);
            Person known = stranger.after(enter(stranger, name, PASSWORD, null));
            // A stranger's turn lasts a tenth of a second, as a hash would, but takes no processor.
            shop.areas.infra.database.execute("""
                    CREATE FUNCTION slow_and_spent() RETURNS trigger LANGUAGE plpgsql
                    AS 'BEGIN PERFORM pg_sleep(0.1); NEW.tries = 99; RETURN NEW; END'""");
            enter(known, name, "wrong", null).expect(401);
            shop.areas.infra.database.execute("""
                    CREATE TRIGGER strangers BEFORE INSERT ON sign_in_tries FOR EACH ROW
                    WHEN (NEW.subject <> '%s') EXECUTE FUNCTION slow_and_spent()""".formatted(shop.areas
                    .infra
                    .database
                    .select("SELECT subject FROM sign_in_tries")
                    .value(String.class)));
            var statuses = new ConcurrentLinkedQueue<Integer>();
            IntStream.range(0, 100)
                    .forEach(i -> Thread.startVirtualThread(() -> statuses.add(
                            enter(stranger, "nobody" + i, "guess", null).status())));
            eventually(() -> assertThat(statuses).contains(503));

            enter(known, name, PASSWORD, null).expect(200);

            assertThat(statuses).hasSizeLessThan(100).isSubsetOf(429, 503);
            eventually(() -> assertThat(statuses).hasSize(100));
        }
    }

    @Test
    void anUnknownNameIsRefusedInTheSameWordsAsAWrongPassword() {
        String name = Person.add(SHOP, Role.OPERATOR, false, PASSWORD);

        assertThat(enter(STRANGER, "no-" + name, PASSWORD, null).expect(401).text())
                .isEqualTo(enter(STRANGER, name, "wrong", null).text());
    }

    @Test
    void aCookieAloneDoesNothing() {
        String name = Person.add(SHOP, Role.MERCHANT, true, PASSWORD);
        Answer welcome = enter(STRANGER, name, PASSWORD, null);
        Person user = STRANGER.after(welcome);
        byte[] store =
                Json.write(fields("store_no", "forged", "name", "forged")).getBytes(UTF_8);
        String another = Person.at(SHOP, Role.MERCHANT).csrf();

        assertThat(welcome.headers().allValues("Set-Cookie"))
                .hasSize(2)
                .allMatch(cookie -> cookie.contains("HttpOnly") && cookie.contains("SameSite=Strict"));
        user.http().send("POST", "/v1/stores", store, "Cookie", user.cookie()).expect(401);
        user.http()
                .send("POST", "/v1/stores", store, "Cookie", user.cookie(), "PayOnce-CSRF", another)
                .expect(401);
        user.http().post(SESSION, fields("name", name, "password", PASSWORD)).expect(400);
        user.get("/v1/stores/forged").expect(404);
    }

    @Test
    void aChangeOfRoleLeavesAUserHeldToTheirMerchant() {
        Http admin = OnCall.adminAt(Stage.FIRST);
        String path = "/v1/admin/users/" + Person.at(SHOP, Role.MERCHANT).name();

        assertThat(OnCall.send(admin, "PATCH", path, "role", "read_only").get("merchant"))
                .isEqualTo(SHOP.id.toString());
        assertThat(OnCall.send(admin, "PATCH", path, "all_merchants", true)
                        .expect(200)
                        .get("merchant"))
                .isNull();
    }

    @Test
    void signingOutDisablingAndAChangeOfRoleHoldAtOnceOnEveryNode() {
        Person admin = Person.at(SHOP, Role.ADMIN);
        Person user = Person.at(SHOP, Role.FINANCE).through(Stage.SECOND);
        String path = "/v1/admin/users/" + user.name();
        String version = admin.get(path).get("version");
        user.post("/v1/payouts", "").expect(400);

        admin.send("PATCH", path, fields("role", "read_only")).expect(200);
        user.post("/v1/payouts", "").expect(403);
        admin.send("PATCH", path, fields("enabled", false, "if_version", Long.valueOf(version)))
                .expect(409);
        admin.send("PATCH", path, fields("enabled", false)).expect(200);
        OnCall.send(OnCall.adminAt(Stage.FIRST), "PATCH", path, "enabled", true).expect(200);
        user.get("/v1/payments").expect(401);

        admin.send("PATCH", "/v1/admin/users/" + admin.name(), fields("enabled", false))
                .expect(409);
        admin.send("DELETE", SESSION, "").expect(200);
        admin.through(Stage.SECOND).get(path).expect(401);
    }

    @Test
    void aSessionEndsAfterAnIdleHourOrTwelveBusyOnes() {
        var start = Instant.now();
        var now = new AtomicReference<>(start);
        var sessions = new Sessions(SHOP.areas.infra.database, SHOP.areas.infra.vault, now::get);
        String name = Person.add(SHOP, Role.FINANCE, false, PASSWORD);
        String idle = sessions.open(name).token();
        String busy = sessions.open(name).token();

        for (int minutes = 50; minutes < 12 * 60; minutes += 50) {
            now.set(start.plus(Duration.ofMinutes(minutes)));
            assertThat(sessions.find(busy)).isPresent();
        }
        assertThat(sessions.find(idle)).isEmpty();
        now.set(start.plus(Duration.ofMinutes(12 * 60 + 1)));
        assertThat(sessions.find(busy)).isEmpty();
    }

    /** The test vectors of RFC 6238, cut to six digits. */
    @ParameterizedTest
    @CsvSource({"59,287082", "1111111109,081804", "1234567890,005924", "20000000000,353130"})
    void codesAreThoseOfTheStandard(long second, String code) {
        Totp totp = Totp.of("12345678901234567890".getBytes(UTF_8));

        assertThat(totp.step(code, Instant.ofEpochSecond(second + 30))).hasValue(second / 30);
        assertThat(totp.step(code, Instant.ofEpochSecond(second + 60))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"too short", "abababababababab", "I am Finance, really"})
    void weakPasswordsAreRefused(String password) {
        assertThatThrownBy(() -> Passwords.requireStrong(password, "finance")).hasMessageContaining("at least 12");
    }

    private static Answer enter(Person browser, String name, String password, String code) {
        return browser.post(SESSION, fields("name", name, "password", password, "code", code));
    }
}
