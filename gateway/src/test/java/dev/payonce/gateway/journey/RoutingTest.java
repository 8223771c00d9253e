package dev.payonce.gateway.journey;

import static dev.payonce.gateway.support.Shop.atOnce;
import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.Shop.payCode;
import static dev.payonce.gateway.support.Shop.scan;
import static dev.payonce.gateway.support.TestProviders.ALIPAY;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.Tokens;
import dev.payonce.gateway.providers.channel.Channel;
import dev.payonce.gateway.providers.channel.ChannelSpec;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.EveryProvider;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import tools.jackson.databind.JsonNode;

@Audited
@Execution(ExecutionMode.CONCURRENT)
class RoutingTest {
    private static final URI CLOSED_PORT = URI.create("http://127.0.0.1:" + Stage.freePort());

    @EveryProvider
    void aRequestThatNeverLeftGoesToTheStandbyAndSoDoesItsRefund(Provider provider) {
        try (var shop = new Shop()) {
            shop.open(provider, "key");
            shop.put(changed(shop.account(provider, "dead", "key"), "dead", CLOSED_PORT, 0, Map.of()));

            assertThat(shop.paid("tea", provider).list("attempts")).hasSize(1);
            shop.refund("r1", "tea", 850).expect(201);

            shop.awaitRefund("r1", "succeeded");
            assertThat(shop.evidence("tea")).startsWith("answer not_sent open");
            assertThat(shop.kept()).isEqualTo(1000);
        }
    }

    @EveryProvider
    void withNoStandbyARequestThatNeverLeftFailsAtOnce(Provider provider) {
        try (var shop = new Shop()) {
            shop.put(changed(shop.account(provider, "dead", "key"), "dead", CLOSED_PORT, 0, Map.of()));

            shop.pay("tea", "pay_code", payCode(provider, "pay")).expect(201);

            assertThat(shop.await("tea", "failed").get("failure_code")).isEqualTo("PROVIDER_UNREACHABLE");
            assertThat(shop.evidence("tea")).containsExactly("answer not_sent failed");
        }
    }

    @EveryProvider
    void anUnknownOutcomeNeverFailsOver(Provider provider) {
        try (var shop = new Shop(provider)) {
            Channel standby = standby(shop, provider);
            shop.fault(provider, "pay", "drop", 1);

            shop.pay("tea", "pay_code", payCode(provider, "pay")).expect(201);

            shop.await("tea", "failed");
            assertThat(tradesOf(standby)).isEmpty();
        }
    }

    @Test
    void newPaymentsAvoidAnUnhealthyPrimaryUntilAProbeFindsItWell() {
        try (var shop = new Shop(WECHAT)) {
            Channel standby = standby(shop, WECHAT);
            shop.paid("old", WECHAT);
            shop.fault(WECHAT, "any", "drop", -1);
            atOnce(6, i -> shop.pay("lost-" + i, "pay_code", payCode(WECHAT, "pay")));

            eventually(() -> {
                shop.pay("new-" + Tokens.random(8), "pay_code", payCode(WECHAT, "pay"));
                assertThat(tradesOf(standby)).isNotEmpty();
            });
            assertThat(shop.refund("r1", "old", 1850).get("status")).isEqualTo("accepted");

            shop.clearFaults(WECHAT);
            shop.awaitRefund("r1", "succeeded");
            assertThat(tradesOf(standby))
                    .allMatch(trade -> trade.required("refunds").isEmpty());
            eventually(() -> {
                shop.paid("back-" + Tokens.random(8), WECHAT);
                assertThat(shop.kept()).isPositive();
            });
        }
    }

    @Test
    void aQueryMayUseAnotherHostOfTheSameAccount() {
        try (var shop = new Shop(WECHAT)) {
            ChannelSpec main =
                    shop.areas.providers.channels.of(shop.id).getFirst().spec();
            Answer shown = shop.qr("tea", WECHAT);
            shop.put(changed(main, "second-host", main.url(), 2, Map.of()));
            shop.put(changed(main, "main", CLOSED_PORT, 1, Map.of()));

            scan(shown, "callback", "lost").expect(200);

            shop.await("tea", "paid");
        }
    }

    @Test
    void aHungChannelFillsOnlyItsOwnBound() {
        try (var shop = new Shop(WECHAT)) {
            ChannelSpec alipay = shop.account(ALIPAY, "main", "key");
            Map<String, String> tight = Map.of(
                    "in_flight",
                    "2",
                    "hard_limit_ms",
                    "14000",
                    "reverse_not_before_ms",
                    "15000",
                    "reverse_after_ms",
                    "16000",
                    "give_up_after_ms",
                    "17000");
            shop.put(changed(alipay, "main", alipay.url(), 1, tight));
            atOnce(
                    2,
                    i -> shop.pay("hung-" + i, "pay_code", payCode(ALIPAY, "charge_then_hang"))
                            .expect(201));

            Answer shed = shop.pay("third", "pay_code", payCode(ALIPAY, "pay")).expect(503);

            assertThat(shed.headers().firstValue("Retry-After")).isPresent();
            shop.api.get("/v1/payments/third").expect(404);
            shop.paid("other", WECHAT);
            shop.await("hung-0", "paid");
        }
    }

    @Test
    void paymentsPastTheProvidersRateAreShedUnrecordedWhileRepeatsStillReplay() {
        try (var shop = new Shop(WECHAT)) {
            ChannelSpec main =
                    shop.areas.providers.channels.of(shop.id).getFirst().spec();
            shop.put(changed(main, "main", main.url(), 1, Map.of("pay_codes_per_second", "1")));
            List<String> codes =
                    Stream.generate(() -> payCode(WECHAT, "pay")).limit(20).toList();

            List<Answer> answers = atOnce(20, i -> shop.pay("sale-" + i, "pay_code", codes.get(i)));

            assertThat(answers).extracting(Answer::status).containsOnly(201, 503);
            for (int i = 0; i < 20; i++) {
                if (answers.get(i).status() == 201) {
                    shop.pay("sale-" + i, "pay_code", codes.get(i)).expect(200);
                } else {
                    shop.api.get("/v1/payments/sale-" + i).expect(404);
                }
            }
        }
    }

    @Test
    void identicalRequestsShareOnePlaceInTheProvidersRate() {
        try (var shop = new Shop(WECHAT)) {
            ChannelSpec main =
                    shop.areas.providers.channels.of(shop.id).getFirst().spec();
            shop.put(changed(main, "main", main.url(), 1, Map.of("pay_codes_per_second", "1")));
            String code = payCode(WECHAT, "pay");

            List<Answer> answers = atOnce(50, _ -> shop.pay("tea", "pay_code", code));

            assertThat(answers).extracting(Answer::status).containsOnlyOnce(201).containsOnly(201, 200);
        }
    }

    @Test
    void aPrimaryWhoseCredentialsAreRefusedGivesWayToTheStandby() {
        try (var shop = new Shop(WECHAT)) {
            Channel standby = standby(shop, WECHAT);
            shop.fault(WECHAT, "any", "auth_error", -1);

            eventually(() -> {
                shop.pay("sale-" + Tokens.random(8), "pay_code", payCode(WECHAT, "pay"));
                assertThat(tradesOf(standby)).isNotEmpty();
            });
        }
    }

    @Test
    void aCodeOfAProviderWithNoChannelIsRefused() {
        try (var shop = new Shop(WECHAT)) {
            assertThat(shop.pay("tea", "pay_code", payCode(ALIPAY, "pay"))
                            .expect(422)
                            .get("code"))
                    .isEqualTo("no_channel");
        }
    }

    @Test
    void aChannelWhoseInnerLimitIsNotBelowItsOuterOneIsRefusedByName() {
        try (var shop = new Shop()) {
            ChannelSpec spec = shop.account(WECHAT, "main", "key");

            assertThatThrownBy(() -> shop.put(changed(spec, "main", spec.url(), 1, Map.of("hard_limit_ms", "3000"))))
                    .hasMessageContainingAll("hard_limit", "reverse_not_before");
        }
    }

    private static Channel standby(Shop shop, Provider provider) {
        ChannelSpec spec = shop.account(provider, "standby", "key");
        return shop.put(changed(spec, "standby", spec.url(), 2, Map.of()));
    }

    private static List<JsonNode> tradesOf(Channel channel) {
        return Stage.SANDBOX
                .get("/sandbox/trades?payee=" + channel.route().payee())
                .list("data");
    }

    private static ChannelSpec changed(ChannelSpec spec, String name, URI url, int priority, Map<String, String> more) {
        var tuning = new HashMap<>(spec.tuning());
        tuning.putAll(more);
        return new ChannelSpec(spec.provider(), name, url, spec.credentials(), priority, true, tuning);
    }
}
