package dev.payonce.gateway.core.merchant;

import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.core.merchant.ApiKeys.Issued;
import dev.payonce.gateway.infra.value.Json;
import dev.payonce.gateway.infra.value.Refusal;
import dev.payonce.gateway.providers.channel.ChannelSpec;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

@Audited
class KeysTest {
    @AutoClose
    private final Shop shop = new Shop(WECHAT);

    private final ApiKeys keys = shop.areas.core.keys;

    @Test
    void onlyTheWholeKeyOpensTheDoor() {
        Issued issued = issue(false);
        String key = issued.key();
        String nearMiss = key.substring(0, key.length() - 1) + (key.endsWith("0") ? "1" : "0");
        String hash = keys.authenticate(key).orElseThrow().hash();

        assertThat(statuses(key)).containsOnly(200);
        assertThat(List.of(nearMiss, key + "0", issued.id(), hash, issued.id() + "_" + hash, ""))
                .flatMap(KeysTest::statuses)
                .containsOnly(401);
    }

    @Test
    void aRevokedKeyStopsOnEveryNode() {
        Issued issued = issue(false);
        assertThat(statuses(issued.key())).containsOnly(200);

        keys.revoke(Shop.AUTHOR, issued.id());
        assertThat(statuses(issued.key())).startsWith(401);
        eventually(() -> assertThat(statuses(issued.key())).containsOnly(401));
        assertThatThrownBy(() -> keys.rotate(Shop.AUTHOR, issued.id(), Duration.ofDays(1)))
                .isInstanceOf(Refusal.class);
    }

    @Test
    void aRotatedKeyWorksBesideItsSuccessorUntilTheOverlapEnds() {
        Issued old = keys.create(Shop.AUTHOR, shop.id, "books", Set.of(Scope.READ), false);
        Issued next = keys.rotate(Shop.AUTHOR, old.id(), Duration.ofHours(1));
        assertThat(List.of(old.key(), next.key())).flatMap(KeysTest::statuses).containsOnly(200);
        assertThat(keys.authenticate(next.key()).orElseThrow().scopes()).containsExactly(Scope.READ);

        keys.rotate(Shop.AUTHOR, old.id(), Duration.ofMillis(300));
        eventually(() -> assertThat(statuses(old.key())).containsOnly(401));
        assertThat(statuses(next.key())).containsOnly(200);
    }

    @Test
    void aKeyIsAMerchantsOrAnOperatorsAndNeverBoth() {
        assertThatThrownBy(() -> keys.create(Shop.AUTHOR, shop.id, "both", Set.of(Scope.PAY, Scope.ADMIN), false))
                .isInstanceOf(Refusal.class);
        assertThatThrownBy(() -> keys.create(Shop.AUTHOR, null, "nobody's", Set.of(Scope.PAY), false))
                .isInstanceOf(Refusal.class);
    }

    @Test
    void aSigningKeyTakesOnlyTheRequestThatWasSignedAndOnlyNow() throws GeneralSecurityException {
        Issued key = keys.rotate(Shop.AUTHOR, issue(true).id(), Duration.ZERO);
        String sale = Json.write(Shop.sale("tea"));
        String path = "/v1/payments";
        String query = path + "?terminal=a%20b&limit=1";
        String good = sign(key, 0, "POST", path, sale);

        assertThat(List.of(
                        new Http(shop.api.base(), key.key()).post(path, sale),
                        send(key, "t=1,v1=zz", "POST", path, sale),
                        send(key, sign(key, -400, "POST", path, sale), "POST", path, sale),
                        send(key, sign(key, 400, "POST", path, sale), "POST", path, sale),
                        send(key, sign(issue(true), 0, "POST", path, sale), "POST", path, sale),
                        send(
                                key,
                                sign(key, -60, "POST", path, sale).replaceFirst(".*,", good.replaceFirst(",.*", ",")),
                                "POST",
                                path,
                                sale),
                        send(key, good, "GET", path, sale),
                        send(key, good, "POST", "/v1/refunds", sale),
                        send(key, good, "POST", path, sale.replace("1850", "1")),
                        send(key, sign(key, 0, "GET", query, ""), "GET", query + "0", ""),
                        send(key, sign(key, 0, "GET", path, ""), "GET", query, "")))
                .allSatisfy(answer -> assertThat(answer.expect(401).get("code")).isEqualTo("bad_signature"));

        send(key, good, "POST", path, sale).expect(201);
        send(key, good, "POST", path, sale).expect(200);
        send(key, sign(key, -200, "GET", query, ""), "GET", query, "").expect(200);
        send(key, sign(key, 200, "GET", path + "/t%65a", ""), "GET", path + "/t%65a", "")
                .expect(200);
    }

    @Test
    void noSecretCanBeReadInTheDatabase() {
        Issued key = issue(true);
        ChannelSpec account = shop.account(WECHAT, "second", "key");
        shop.put(account);
        String endpoint = shop.api.get("/v1/webhook-endpoints").get("/data/0/id");
        String rotated = shop.api
                .post("/v1/webhook-endpoints/" + endpoint + "/rotate-secret", "")
                .get("secret");
        var secrets = new ArrayList<>(List.of(key.key(), key.signingSecret(), shop.webhookSecret, rotated));
        account.credentials().values().stream()
                .flatMap(String::lines)
                .filter(line -> line.length() >= 32)
                .forEach(secrets::add);

        String stored = shop.areas.infra.database.with(handle -> Stream.of("api_key", "channel", "webhook_endpoint")
                .flatMap(table -> handle
                        .select("SELECT t::text FROM " + table + " t WHERE merchant_id = ?", shop.id.value())
                        .mapTo(String.class)
                        .list()
                        .stream())
                .collect(Collectors.joining("\n")));
        assertThat(stored).contains(key.id(), endpoint, "second");
        assertThat(secrets)
                .hasSizeGreaterThan(20)
                .allSatisfy(secret -> assertThat(stored)
                        .doesNotContain(
                                secret.substring(secret.length() - 20),
                                HexFormat.of().formatHex(secret.getBytes(UTF_8)),
                                Base64.getEncoder().encodeToString(secret.getBytes(UTF_8))));
    }

    private Issued issue(boolean signed) {
        return keys.create(Shop.AUTHOR, shop.id, "test", Scope.MERCHANT, signed);
    }

    /** What the node that holds {@link #keys} answers to this key, and then the other. */
    private static List<Integer> statuses(String key) {
        return Stream.of(Stage.FIRST, Stage.SECOND)
                .map(node -> new Http(node.url(), key).get("/v1/payments").status())
                .toList();
    }

    private Answer send(Issued key, String signature, String method, String target, String body) {
        return new Http(shop.api.base(), key.key())
                .send(method, target, body.getBytes(UTF_8), "PayOnce-Signature", signature);
    }

    /** As docs/api.md tells an integrator to. */
    private static String sign(Issued key, int skewSeconds, String method, String target, String body)
            throws GeneralSecurityException {
        long time = Instant.now().getEpochSecond() + skewSeconds;
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(key.signingSecret().getBytes(UTF_8), "HmacSHA256"));
        byte[] tag =
                mac.doFinal(String.join("\n", method, target, "" + time, body).getBytes(UTF_8));
        return "t=" + time + ",v1=" + HexFormat.of().formatHex(tag);
    }
}
