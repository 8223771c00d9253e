package dev.payonce.gateway.acquiring.checkout;

import static dev.payonce.gateway.acquiring.checkout.Device.DESKTOP;
import static dev.payonce.gateway.acquiring.checkout.Device.IN_UNIONPAY;
import static dev.payonce.gateway.acquiring.checkout.Device.IN_WECHAT;
import static dev.payonce.gateway.acquiring.checkout.Device.PHONE;
import static dev.payonce.gateway.acquiring.checkout.Device.next;
import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.TestProviders.ALIPAY;
import static dev.payonce.gateway.support.TestProviders.UNIONPAY;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.providers.channel.ChannelSpec;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import tools.jackson.databind.JsonNode;

/** The checkout's promises with no script to help: bare requests, repeated and raced. */
@Audited
@Execution(ExecutionMode.CONCURRENT)
class CheckoutFormsTest {
    private final Shop shop = new Shop(WECHAT, ALIPAY);
    private final String url = checkout("dinner");

    @AfterEach
    void close() {
        shop.close();
    }

    @Test
    void oneFormSentManyTimesToTwoNodesAndTwoWalletsStartsOneAttempt() {
        String token = DESKTOP.token(url);
        String second = Stage.SECOND.url() + URI.create(url).getPath();

        Shop.atOnce(12, i -> send(i % 2 == 0 ? url : second, token, i % 3 == 0 ? "alipay-qr" : "wechat-qr"));
        Shop.scan(withCode("dinner")).expect(200);
        shop.await("dinner", "paid");
        send(url, token, "wechat-qr");

        assertThat(attempts("dinner")).hasSize(1);
        assertThat(shop.trades(WECHAT).size() + shop.trades(ALIPAY).size()).isEqualTo(1);
        assertThat(shop.kept()).isEqualTo(1850);
    }

    @Test
    void aSpentTokenNeitherStartsNorCancelsAnything() {
        String spent = DESKTOP.token(url);
        send(url, spent, "wechat-qr");
        withCode("dinner");

        DESKTOP.post(url + "/cancel", "token=" + spent).expect(303);
        assertThat(shop.payment("dinner").get("/attempts/0/state")).isEqualTo("open");
        DESKTOP.post(url + "/cancel", "token=" + DESKTOP.token(url)).expect(303);
        eventually(() ->
                assertThat(shop.payment("dinner").get("/attempts/0/state")).isEqualTo("failed"));
        send(url, spent, "wechat-qr");

        assertThat(attempts("dinner")).hasSize(1);
    }

    @Test
    void formsThatThePageDidNotIssueStartNothing() {
        String token = DESKTOP.token(url);
        String others = DESKTOP.token(checkout("other"));

        for (String form : List.of(
                "",
                "way=wechat-qr",
                "way=wechat-qr&token=%zz",
                "way=wechat-qr&token=" + others,
                "way=unionpay-qr&token=" + token,
                "way=wechat-app&token=" + token)) {
            assertThat(next(DESKTOP.post(url + "/pay", form))).isEqualTo(url);
        }

        assertThat(attempts("dinner")).isEmpty();
    }

    @Test
    void switchingWalletAfterAnUnnoticedPaymentFindsItAndStartsNothing() {
        shop.fault(WECHAT, "query", "drop", -1);
        send(url, DESKTOP.token(url), "wechat-qr");
        Shop.scan(withCode("dinner"), "callback", "lost").expect(200);

        send(url, DESKTOP.token(url), "alipay-qr");
        shop.clearFaults(WECHAT);

        assertThat(shop.await("dinner", "paid").list("attempts")).hasSize(1);
        assertThat(shop.trades(ALIPAY)).isEmpty();
    }

    @Test
    void anOrderThatTheProviderRefusesIsSaidSoAndAnotherWayStillWorks() {
        shop.fault(WECHAT, "order", "refused", 1);
        send(url, DESKTOP.token(url), "wechat-qr");
        eventually(() -> assertThat(DESKTOP.get(url).text()).contains("could not be started"));

        send(url, DESKTOP.token(url), "alipay-qr");
        Shop.scan(withCode("dinner")).expect(200);

        assertThat(shop.await("dinner", "paid").get("provider")).isEqualTo("alipay");
    }

    @Test
    void moneyForAWithdrawnCodeGoesBackAndThePageSaysSo() {
        send(url, DESKTOP.token(url), "alipay-qr");
        Answer first = withCode("dinner");
        DESKTOP.post(url + "/cancel", "token=" + DESKTOP.token(url));
        eventually(() -> assertThat(ways(DESKTOP)).contains("alipay-qr"));
        send(url, DESKTOP.token(url), "wechat-qr");
        Shop.scan(withCode("dinner")).expect(200);
        shop.await("dinner", "paid");

        Shop.scan(first, "force", true).expect(200);

        eventually(() -> assertThat(shop.kept()).isEqualTo(1850));
        assertThat(DESKTOP.get(url).text()).contains("id=\"paid\"", "id=\"stray\"");
    }

    @Test
    void comingBackAsksTheProviderAtOnceButNotWithoutBound() {
        try (var slow = new Shop()) {
            ChannelSpec spec = slow.account(WECHAT, "main", "key");
            var patient = Map.of("poll_ms", "600000", "reverse_after_ms", "700000", "give_up_after_ms", "800000");
            slow.put(new ChannelSpec(WECHAT, "main", spec.url(), spec.credentials(), 1, true, patient));
            String paid = slow.pay("paid").get("checkout_url");
            String unpaid = slow.pay("unpaid").get("checkout_url");
            for (String each : List.of(paid, unpaid)) {
                send(each, DESKTOP.token(each), "wechat-qr");
            }
            eventually(() -> assertThat(List.of("paid", "unpaid"))
                    .allMatch(no -> slow.payment(no).get("qr_code") != null));
            Shop.scan(slow.payment("paid"), "callback", "lost").expect(200);

            DESKTOP.get(paid).expect(200);
            slow.await("paid", "paid");

            Instant start = Instant.now();
            IntStream.range(0, 30).forEach(_ -> DESKTOP.get(unpaid).expect(200));
            long allowed = 4 + Duration.between(start, Instant.now()).toSeconds() / 5;
            assertThat(slow.log("unpaid").json().findValuesAsString("source").stream()
                            .filter("payer"::equals)
                            .count())
                    .isBetween(1L, allowed);
        }
    }

    @Test
    void theWaysDependOnWhereThePageIsOpenedAndOnTheEnabledChannels() {
        assertThat(ways(DESKTOP)).containsExactly("wechat-qr", "alipay-qr", "alipay-desktop_web");
        assertThat(ways(PHONE)).containsExactly("wechat-mobile_web", "alipay-mobile_web");
        assertThat(ways(IN_WECHAT)).containsExactly("wechat-in_wallet");
        assertThat(ways(IN_UNIONPAY)).isEmpty();
        assertThat(IN_UNIONPAY.get(url).text()).contains("does not take this wallet");

        shop.put(shop.account(UNIONPAY, "main", "key"));
        ChannelSpec old = shop.areas.providers.channels.of(shop.id).getFirst().spec();
        shop.put(new ChannelSpec(WECHAT, old.name(), old.url(), old.credentials(), 1, false, old.tuning()));

        assertThat(ways(PHONE)).containsExactly("alipay-mobile_web", "unionpay-qr");
    }

    @Test
    void aSignInIsGoodForItsOwnCheckoutAndOnlyOnce() {
        String other = checkout("other");
        String signIn = next(IN_WECHAT.post(url + "/pay", "way=wechat-in_wallet&token=" + IN_WECHAT.token(url)));
        String back = IN_WECHAT.get(signIn).headers().firstValue("Location").orElseThrow();

        assertThat(next(IN_WECHAT.get(back.replace(url, other)))).isEqualTo(other);
        assertThat(IN_WECHAT
                        .get(next(IN_WECHAT.get(back.replace("code=", "code=X"))))
                        .text())
                .contains("could not be started");
        assertThat(next(IN_WECHAT.get(back))).isEqualTo(url + "?try=1");
        assertThat(next(IN_WECHAT.get(back))).isEqualTo(url);

        assertThat(attempts("other")).isEmpty();
        assertThat(attempts("dinner")).hasSize(1);
    }

    @Test
    void aCodeThatExpiresIsClosedAtTheProviderAndItsFormIsDead() {
        String soon =
                checkout("soon", "expires_at", Instant.now().plusSeconds(10).toString());
        send(soon, DESKTOP.token(soon), "wechat-qr");
        withCode("soon");
        String token = DESKTOP.token(soon);

        shop.await("soon", "closed");
        send(soon, token, "alipay-qr");

        assertThat(shop.trades(WECHAT).getFirst().required("state").asString()).isEqualTo("closed");
        assertThat(attempts("soon")).hasSize(1);
        assertThat(DESKTOP.get(soon).text()).contains("has expired").doesNotContain("<form");
    }

    @Test
    void everyWrongAddressGetsTheSame404() {
        try (var other = new Shop(WECHAT)) {
            other.pay("dinner").expect(201);
            checkout("lunch");
            String wrongHash = url.substring(0, url.length() - 1) + "x";
            String notFound = DESKTOP.get(wrongHash).expect(404).text();

            for (String address : List.of(
                    url.replace("/" + shop.id + "/", "/" + other.id + "/"),
                    url.replace("/" + shop.id + "/", "/99999999999999999999/"),
                    url.replace("dinner", "lunch"),
                    url.replace("dinner", "never"),
                    wrongHash + "/status",
                    wrongHash + "/qr.svg")) {
                assertThat(DESKTOP.get(address).expect(404).text()).isEqualTo(notFound);
            }
        }
    }

    @Test
    void thePageShowsNothingElseOfTheMerchants() {
        String page = DESKTOP.get(checkout(
                        "x", "terminal", "SECRET-1", "payer_ref", "SECRET-2", "metadata", fields("k", "SECRET-3")))
                .text();

        assertThat(page).contains("奶茶", "18.50").doesNotContain("SECRET", shop.payee(WECHAT), shop.payee(ALIPAY));
    }

    private String checkout(String orderNo, Object... more) {
        return shop.pay(orderNo, more).expect(201).get("checkout_url");
    }

    private static Answer send(String checkoutUrl, String token, String way) {
        return DESKTOP.post(checkoutUrl + "/pay", "token=" + token + "&way=" + way)
                .expect(303);
    }

    private Answer withCode(String orderNo) {
        eventually(() -> assertThat(shop.payment(orderNo).get("qr_code")).isNotNull());
        return shop.payment(orderNo);
    }

    private List<JsonNode> attempts(String orderNo) {
        return shop.payment(orderNo).list("attempts");
    }

    private List<String> ways(Device device) {
        return Pattern.compile("(?<=name=\"way\" value=\")[^\"]+")
                .matcher(device.get(url).text())
                .results()
                .map(MatchResult::group)
                .toList();
    }
}
