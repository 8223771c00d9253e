package dev.payonce.gateway.core.server;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.infra.value.Names;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.OpenApi;
import dev.payonce.gateway.support.OpenApi.Operation;
import dev.payonce.gateway.support.Shop;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** What holds for every route in {@code openapi.json}, and so for each one that is added. */
@Audited
class EveryRouteTest {
    private static final String ROUTES = "dev.payonce.gateway.support.OpenApi#OPERATIONS";
    private static final byte[] NO_BODY = new byte[0];

    private static final Map<Scope, Http> KEYS = new EnumMap<>(Scope.class);

    @AutoClose
    private static final Shop SHOP = new Shop(WECHAT);

    @ParameterizedTest
    @FieldSource(ROUTES)
    void itTakesExactlyTheScopesThatAreDescribed(Operation route) {
        for (Scope scope : Scope.values()) {
            Answer answer = only(scope).send(route.method(), route.path("none"), NO_BODY);
            if (route.scopes().contains(Names.of(scope))) {
                assertThat(answer.status()).as("with %s", scope).isIn(200, 400, 404);
            } else {
                answer.expect(403);
            }
        }
    }

    @ParameterizedTest
    @FieldSource(ROUTES)
    void itNeedsAKey(Operation route) {
        Answer answer = new Http(SHOP.api.base(), null).send(route.method(), route.path("none"), NO_BODY);
        assertThat(answer.expect(401).headers().firstValue("WWW-Authenticate")).contains("Bearer");
    }

    @ParameterizedTest
    @FieldSource(ROUTES)
    void itRefusesAnUnknownQueryParameter(Operation route) {
        Http api = only(Names.parse(Scope.class, route.scopes().getFirst()));
        Answer answer = api.send(route.method(), route.path("none") + "?colour=red", NO_BODY);
        assertThat(answer.expect(400).get("field")).isEqualTo("colour");
    }

    @ParameterizedTest
    @FieldSource(ROUTES)
    void aMerchantsKeyCannotNameAnotherMerchant(Operation route) {
        Scope scope = Names.parse(Scope.class, route.scopes().getFirst());
        Http api = only(Scope.INSTALLATION.contains(scope) ? Scope.READ : scope);
        Answer answer =
                api.send(route.method(), route.path("none"), NO_BODY, "PayOnce-Merchant", "" + (SHOP.id.value() + 1));

        assertThat(answer.expect(403).get("detail")).contains("names another merchant");
    }

    @Test
    void aKeyMayNameItsOwnMerchantAndNothingElse() {
        String own = SHOP.id.toString();
        SHOP.api.send("GET", "/v1/payments", NO_BODY, "PayOnce-Merchant", own).expect(200);
        SHOP.api
                .send("GET", "/v1/payments", NO_BODY, "PayOnce-Merchant", "shop")
                .expect(400);
        SHOP.api
                .send("GET", "/v1/payments", NO_BODY, "PayOnce-Merchant", own, "PayOnce-Merchant", "0")
                .expect(400);
    }

    @Test
    void aDefaultKeyCanNeitherMakeNorMoveStoredValue() {
        var api = new Http(
                SHOP.api.base(),
                SHOP.areas
                        .core
                        .keys
                        .create(Shop.AUTHOR, SHOP.id, "test", Scope.MERCHANT, false)
                        .key());
        assertThat(OpenApi.OPERATIONS)
                .filteredOn(route -> route.toString()
                        .matches("(?!GET)\\w+ /v1/(accounts|top-ups|withdrawals|holds|transfers|peers|offline-).*"))
                .hasSizeGreaterThan(20)
                .allSatisfy(route ->
                        api.send(route.method(), route.path("none"), NO_BODY).expect(403));
    }

    @Test
    void aTillPaysButCannotRefundOrList() {
        Http till = only(Scope.PAY);
        till.post("/v1/payments", Shop.sale("till", "pay_code", Shop.payCode(WECHAT, "pay")))
                .expect(201);
        assertThat(till.get("/v1/payments/till?wait=40").get("status")).isEqualTo("paid");

        till.post("/v1/refunds", refund("till", 1)).expect(403);
        till.get("/v1/payments").expect(403);
        assertThat(SHOP.kept()).isEqualTo(1850);
    }

    @Test
    void noRouteShowsOrChangesAnotherMerchantsRecords() {
        try (var owner = new Shop(WECHAT);
                var stranger = new Shop(WECHAT)) {
            owner.paid("owned", WECHAT);
            owner.pay("owned-open").expect(201);
            owner.api
                    .post("/v1/stores", fields("store_no", "owned", "name", "owned"))
                    .expect(201);
            owner.api
                    .post(
                            "/v1/stores/owned/terminals",
                            fields("terminal_no", "owned", "kind", "table", "name", "owned"))
                    .expect(201);
            owner.api.post("/v1/refunds", refund("owned", 100)).expect(201);
            String event = owner.awaitEvents("owned", "payment.paid", "refund.succeeded")
                    .getFirst()
                    .id();
            String endpoint = owner.api.get("/v1/webhook-endpoints").get("/data/0/id");
            List<String> ids = List.of("owned", "owned-open", event, endpoint);

            for (Operation route : OpenApi.OPERATIONS) {
                for (String id : ids) {
                    Answer answer = stranger.api.send(route.method(), route.path(id), NO_BODY);
                    assertThat(answer.text()).as("%s", route).doesNotContain(ids);
                    if (route.template().contains("{")) {
                        assertThat(answer.status()).as("%s", route).isIn(400, 403, 404);
                    }
                }
            }
            assertThat(stranger.api.all("/v1/refunds?order_no=owned")).isEmpty();
            assertThat(stranger.api.all("/v1/events?order_no=owned")).isEmpty();
            stranger.api.post("/v1/refunds", refund("owned", 1)).expect(404);
            String ownEndpoint = stranger.api.get("/v1/webhook-endpoints").get("/data/0/id");
            owner.api
                    .post("/v1/events/" + event + "/replay", fields("endpoint_id", ownEndpoint))
                    .expect(404);
            assertThat(owner.payment("owned-open").get("status")).isEqualTo("accepted");
            assertThat(stranger.receiver.all()).isEmpty();
        }
    }

    @Test
    void twoMerchantsMayUseTheSameNumbers() {
        try (var first = new Shop(WECHAT);
                var second = new Shop(WECHAT)) {
            Map<Shop, Integer> prices = Map.of(first, 1000, second, 2000);
            prices.forEach((shop, price) -> {
                shop.pay("open", "payer_ref", "regular").expect(201);
                shop.paid("tea", WECHAT, "amount", price);
                shop.api.post("/v1/refunds", refund("tea", price / 10)).expect(201);
            });
            first.api.post("/v1/payments/open/close", "").expect(200);

            assertThat(second.payment("open").get("status")).isEqualTo("accepted");
            prices.forEach((shop, price) -> {
                assertThat(shop.awaitEvents("tea", "payment.paid", "refund.succeeded"))
                        .map(event -> event.data().required("amount").asInt())
                        .containsExactlyInAnyOrder(price, price / 10);
                assertThat(shop.api.get("/v1/refunds/tea").get("amount")).isEqualTo("" + price / 10);
                assertThat(shop.api.all("/v1/payments?limit=1")).hasSize(2);
                assertThat(shop.kept()).isEqualTo(price - price / 10);
            });
            assertThat(first.log("tea").text())
                    .doesNotContain(second.payment("tea").get("/attempts/0/number"));
        }
    }

    private static Map<String, Object> refund(String number, int amount) {
        return fields("refund_no", number, "order_no", number, "amount", amount);
    }

    private static Http only(Scope scope) {
        return KEYS.computeIfAbsent(scope, EveryRouteTest::issue);
    }

    private static Http issue(Scope scope) {
        var key = SHOP.areas.core.keys.create(
                Shop.AUTHOR, Scope.INSTALLATION.contains(scope) ? null : SHOP.id, "test", Set.of(scope), false);
        return new Http(SHOP.api.base(), key.key());
    }
}
