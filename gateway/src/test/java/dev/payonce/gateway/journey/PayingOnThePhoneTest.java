package dev.payonce.gateway.journey;

import static dev.payonce.gateway.support.Http.fields;
import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.TestProviders.ALIPAY;
import static dev.payonce.gateway.support.TestProviders.UNIONPAY;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.core.provider.Provider;
import dev.payonce.gateway.infra.value.Tokens;
import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import dev.payonce.gateway.support.Stage;
import java.net.URI;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Every flow by API, as a merchant's own page, mini program or app would drive it. */
@Audited
@Execution(ExecutionMode.CONCURRENT)
class PayingOnThePhoneTest {
    private static final String BACK = "https://shop.example/back?cart=7";

    private final Shop shop = new Shop(WECHAT, ALIPAY, UNIONPAY);

    @AfterEach
    void close() {
        shop.close();
    }

    /** {@code handed} points at what the payer's phone is given, and {@code scanned} is the sandbox's name for it. */
    @ParameterizedTest
    @CsvSource({
        "WECHAT, in_wallet,    /pay_params,              pay_params,   in_wallet",
        "WECHAT, mini_program, /pay_params,              pay_params,   in_wallet",
        "WECHAT, mobile_web,   /redirect_url,            h5_url,       mobile_web",
        "WECHAT, app,          /pay_params,              pay_params,   app",
        "ALIPAY, in_wallet,    /pay_params/trade_no,     trade_no,     in_wallet",
        "ALIPAY, mini_program, /pay_params/trade_no,     trade_no,     in_wallet",
        "ALIPAY, mobile_web,   /redirect_url,            order_string, mobile_web",
        "ALIPAY, desktop_web,  /redirect_url,            order_string, desktop_web",
        "ALIPAY, app,          /pay_params/order_string, order_string, app"
    })
    void whatTheAnswerHandsOverIsPaidOnce(Provider provider, String flow, String handed, String scanned, String kind) {
        String payerId = kind.equals("in_wallet")
                ? payerId(provider, flow, code(provider, flow)).expect(200).get("payer_id")
                : null;
        Object[] terms = {
            "provider", provider.name(), "flow", flow, "payer_id", payerId, "payer_ip", "192.0.2.7", "return_url", BACK
        };

        shop.pay("tea", terms).expect(201);
        eventually(() -> assertThat(
                        shop.payment("tea").json().at(handed).asOptional().filter(node -> !node.isNull()))
                .isPresent());
        JsonNode means = shop.pay("tea", terms).expect(200).json().at(handed);
        Stage.SANDBOX.post("/sandbox/scans", fields(scanned, means)).expect(200);

        assertThat(shop.await("tea", "paid").get("/attempts/0/flow")).isEqualTo(flow);
        assertThat(shop.trades(provider))
                .extracting(trade -> trade.required("kind").asString())
                .containsExactly(kind);
        assertThat(shop.kept()).isEqualTo(1850);
        shop.awaitEvents("tea", "payment.paid");
    }

    @Test
    void aCodeWorksOnceAndOnlyForItsOwnMerchant() {
        String code = code(WECHAT, "in_wallet");
        payerId(WECHAT, "in_wallet", code).expect(200);

        assertThat(payerId(WECHAT, "in_wallet", code).expect(422).get("code")).isEqualTo("code_refused");
        try (var other = new Shop(ALIPAY)) {
            other.api
                    .post(
                            "/v1/payer-ids",
                            fields("provider", "alipay", "flow", "in_wallet", "code", code(ALIPAY, "in_wallet")))
                    .expect(422);
            assertThat(other.api
                            .post("/v1/sign-ins", fields("provider", "wechat", "return_url", BACK))
                            .expect(422)
                            .get("code"))
                    .isEqualTo("no_channel");
        }
    }

    @Test
    void whatCannotSignInSaysWhy() {
        assertThat(signIn(UNIONPAY).expect(422).get("code")).isEqualTo("no_sign_in");
        assertThat(payerId(WECHAT, "app", "x").expect(400).get("field")).isEqualTo("flow");
        shop.fault(ALIPAY, "openid", "drop", 1);
        assertThat(payerId(ALIPAY, "in_wallet", "x").expect(503).get("code")).isEqualTo("provider_unreachable");
    }

    @Test
    void aPayersIdKeepsItsPaymentOffTheStandbyAccount() {
        String payerId = payerId(WECHAT, "in_wallet", code(WECHAT, "in_wallet")).get("payer_id");
        String standby =
                shop.put(shop.account(WECHAT, "standby", "key")).route().payee();
        shop.fault(WECHAT, "any", "drop", -1);
        var tries = new AtomicInteger();
        eventually(() -> assertThat(shop.pay("qr-" + tries.incrementAndGet(), "provider", "wechat")
                        .get("qr_code"))
                .isNotNull());

        String number = shop.pay("tied", "provider", "wechat", "flow", "in_wallet", "payer_id", payerId)
                .expect(201)
                .get("/attempts/0/number");
        shop.clearFaults(WECHAT);

        assertThat(trades("payee=" + standby)).as("a new QR code fails over").isNotEmpty();
        eventually(() -> assertThat(trades("number=" + number))
                .extracting(trade -> trade.required("payee").asString())
                .containsExactly(shop.payee(WECHAT)));
    }

    private static List<JsonNode> trades(String filter) {
        return Stage.SANDBOX.get("/sandbox/trades?" + filter).list("data");
    }

    private Answer signIn(Provider provider) {
        return shop.api.post("/v1/sign-ins", fields("provider", provider.name(), "return_url", BACK));
    }

    private String code(Provider provider, String flow) {
        if (provider.equals(WECHAT) && flow.equals("mini_program")) {
            return Tokens.random(32);
        }
        var wallet = new Http(URI.create(signIn(provider).expect(200).get("url")), null);
        String back = wallet.get("").headers().firstValue("Location").orElseThrow();
        assertThat(back).startsWith(BACK);
        return back.replaceFirst(".*code=([^&]+).*", "$1");
    }

    private Answer payerId(Provider provider, String flow, String code) {
        return shop.api.post("/v1/payer-ids", fields("provider", provider.name(), "flow", flow, "code", code));
    }
}
