package dev.payonce.gateway.journey;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.Stage.SANDBOX;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.api.Scope;
import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Receiver;
import dev.payonce.gateway.support.Shop;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** A shop that pays a supplier through one provider, with a key that may. */
record PayoutClient(Shop shop, Provider provider, Http api) {
    static final String NAME = "欧阳锋";

    PayoutClient(Shop shop, Provider provider) {
        this(
                shop,
                provider,
                new Http(
                        shop.api.base(),
                        shop.areas
                                .core
                                .keys
                                .create(Shop.AUTHOR, shop.id, "payouts", Set.of(Scope.PAYOUT), false)
                                .key()));
    }

    String account() {
        return switch (provider.name()) {
            case "wechat" -> "oSupplier_4l80oelYMDE34nY6Xoy";
            case "alipay" -> "supplier@example.com";
            default -> "6216261000000018";
        };
    }

    /** 50 yuan for tea leaves, with the given fields added or replaced. */
    Map<String, Object> terms(Object... more) {
        Map<String, Object> terms = fields(
                "payout_no",
                "leaves",
                "amount",
                5000,
                "currency",
                "CNY",
                "provider",
                provider.name(),
                "recipient",
                fields("account", account(), "name", NAME),
                "remark",
                "茶叶货款");
        terms.putAll(fields(more));
        return terms;
    }

    Answer pay(Object... more) {
        return api.post("/v1/payouts", terms(more));
    }

    Answer payout() {
        return api.get("/v1/payouts/leaves").expect(200);
    }

    Answer log() {
        return api.get("/v1/payouts/leaves/log").expect(200);
    }

    Answer await(String status) {
        Answer payout = api.get("/v1/payouts/leaves?wait=40").expect(200);
        assertThat(payout.get("status")).as(() -> log().text()).isEqualTo(status);
        return payout;
    }

    void awaitEvents(String... types) {
        eventually(() -> assertThat(shop.receiver.all().stream()
                        .filter(event -> event.data().has("payout_no"))
                        .collect(Collectors.toMap(Receiver.Received::id, Receiver.Received::type, (first, _) -> first))
                        .values())
                .containsExactlyInAnyOrder(types));
    }

    /** The provider's own record of this account's payouts. */
    List<JsonNode> books() {
        return SANDBOX.get("/sandbox/payouts?payee=" + shop.payee(provider))
                .expect(200)
                .list("data");
    }

    /** What recipients have kept, by the provider's books. */
    long paidOut() {
        return books().stream()
                .mapToLong(each -> each.required("paid").asLong()
                        - each.required("returned").asLong())
                .sum();
    }

    /** Has the provider end its only payout this way. */
    void end(String state) {
        SANDBOX.post(
                        "/sandbox/payout-ends",
                        fields("number", books().getFirst().required("number").asString(), "state", state))
                .expect(200);
    }
}
