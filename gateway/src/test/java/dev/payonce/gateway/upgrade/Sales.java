package dev.payonce.gateway.upgrade;

import static dev.payonce.gateway.upgrade.Caller.eventually;
import static dev.payonce.gateway.upgrade.Caller.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.upgrade.Caller.Answer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** A shop's day at every provider: each way to pay, refunds, payouts, stores, vouchers and webhooks. */
final class Sales {
    private static final String STORE = "/v1/stores/north";
    private static final String TABLE = STORE + "/terminals/a1";

    private final Shop shop;
    private final Caller api;
    private final List<String> webhookSecrets = new ArrayList<>();
    private final List<String> changes = new ArrayList<>();
    private final Caller signed;
    private final String checkoutUrl;
    private final String printedCode;

    Sales(Shop shop) {
        this.shop = shop;
        api = shop.api;
        addEndpoints();
        printedCode = addStore();
        takePayments();
        refundAndPayOut();
        useVouchers();
        signed = addKeys();
        checkoutUrl = text(shop.sell("checkout", 12800, "'return_url':'https://shop.example/7'"), "checkout_url");
        String event = text(api.list("/v1/events?order_no=code-wechat").getFirst(), "id");
        api.post("/v1/events/" + event + "/replay", "{}");
        shop.keep("/v1/events/" + event, "/v1/search?number=code-wechat");
        shop.keep("/v1/payments?limit=2&cursor=" + text(api.get("/v1/payments?limit=2"), "next"));
        shop.site.keep(shop.site.admin(), "/v1/admin/search?number=code-wechat");
    }

    private void addEndpoints() {
        JsonNode endpoint = api.post(
                "/v1/webhook-endpoints", "{'url':'%s'}", shop.site.inbox().url(shop.name));
        String rotation = "/v1/webhook-endpoints/" + text(endpoint, "id") + "/rotate-secret";
        webhookSecrets.add(text(endpoint, "secret"));
        webhookSecrets.add(text(api.post(rotation, "{'overlap_seconds':3600}"), "secret"));
        String removed = text(
                api.post(
                        "/v1/webhook-endpoints",
                        "{'url':'%s'}",
                        shop.site.inbox().url(shop.name + "-removed")),
                "id");
        api.delete("/v1/webhook-endpoints/" + removed);
        changes.add(shop.site.lastChange(shop, "webhook_endpoint/" + removed));
    }

    private String addStore() {
        api.post("/v1/stores", "{'store_no':'north','name':'北街店'}");
        api.post(STORE + "/terminals", "{'terminal_no':'a1','kind':'table','name':'A1'}");
        shop.create(STORE + "/terminals", "{'terminal_no':'till','kind':'till','name':'收银台'}");
        api.post(STORE + "/replace-code", "{}");
        api.patch(STORE, "{'name':'北街总店','reason':'A new sign'}");
        changes.add(shop.site.lastChange(shop, "store/north"));
        api.patch(TABLE, "{'name':'一号桌'}");
        shop.keep(STORE, STORE + "/code.png", STORE + "/code.svg", STORE + "/paid", STORE + "/terminals");
        shop.keep(TABLE, TABLE + "/code.png", TABLE + "/code.svg");
        return text(api.post(TABLE + "/replace-code", "{}"), "code_url");
    }

    private void takePayments() {
        for (String provider : List.of("wechat", "alipay", "unionpay")) {
            shop.sell(
                    "code-" + provider,
                    1850,
                    "'pay_code':'%s','terminal':'till','metadata':{'cups':'2'}",
                    shop.payCode(provider, "pay"));
            shop.awaitPayment("code-" + provider, "paid");
            payOnPhone("qr-" + provider, "qr_code", "'provider':'" + provider + "','store':'north'");
        }
        api.post("/v1/sign-ins", "{'provider':'wechat','return_url':'https://shop.example/back'}");
        String payer = text(
                api.post("/v1/payer-ids", "{'provider':'wechat','flow':'mini_program','code':'%s'}", shop.name),
                "payer_id");
        String back = "'return_url':'https://shop.example/back'";
        payOnPhone("in-wallet", "pay_params", "'provider':'wechat','flow':'in_wallet','payer_id':'" + payer + "'");
        payOnPhone(
                "mini-program", "pay_params", "'provider':'wechat','flow':'mini_program','payer_id':'" + payer + "'");
        payOnPhone(
                "mobile-web",
                "redirect_url",
                "'provider':'wechat','flow':'mobile_web','payer_ip':'203.0.113.7'," + back);
        payOnPhone("app", "pay_params", "'provider':'wechat','flow':'app'");
        shop.sell("desktop-web", 900, "'provider':'alipay','flow':'desktop_web'," + back);
        shop.site
                .sandbox()
                .post(
                        "/sandbox/scans",
                        "{'order_string':%s}",
                        shop.ordered("desktop-web", "redirect_url").get("redirect_url"));
        shop.awaitPayment("desktop-web", "paid");

        shop.sell("coupon", 10000, "'pay_code':'%s'", shop.payCode("wechat", "merchant_coupon"));
        shop.awaitPayment("coupon", "paid");
        shop.sell(
                "instalments",
                60000,
                "'pay_code':'%s','credit':{'instalments':3,'fee_borne_by':'payer'}",
                shop.payCode("alipay", "credit"));
        shop.awaitPayment("instalments", "paid");
        shop.sell("declined", 700, "'pay_code':'%s'", shop.payCode("alipay", "decline"));
        shop.awaitPayment("declined", "failed");

        // Money that comes after the close goes back to the payer.
        shop.sell("closed", 800, "'provider':'wechat'");
        JsonNode order = shop.ordered("closed", "qr_code");
        api.post("/v1/payments/closed/close", "");
        shop.awaitPayment("closed", "closed");
        shop.site.sandbox().post("/sandbox/scans", "{'qr_code':%s,'force':true}", order.get("qr_code"));
        eventually(() -> assertThat(api.get("/v1/payments/closed")
                        .at("/attempts/0/amount_returned")
                        .asLong())
                .isEqualTo(800));
    }

    private void payOnPhone(String orderNo, String handOver, String fields) {
        shop.sell(orderNo, 900, fields);
        shop.scan(shop.ordered(orderNo, handOver));
        shop.awaitPayment(orderNo, "paid");
    }

    private void refundAndPayOut() {
        Map.of(
                        "wechat",
                        "oUpF8uMuAJO_M2pxb1Q9zNjWeS6o",
                        "alipay",
                        "2088123456789012",
                        "unionpay",
                        "6216261000000000018")
                .forEach((provider, recipient) -> {
                    shop.refund("back-" + provider, "code-" + provider, 600);
                    shop.payOut("wages-" + provider, provider, recipient);
                });
        for (String provider : List.of("wechat", "alipay", "unionpay")) {
            api.awaitStatus("/v1/refunds/back-" + provider, "succeeded");
            api.awaitStatus("/v1/payouts/wages-" + provider, "succeeded");
        }
        shop.fault("alipay", "payout", "bad_recipient", 1);
        shop.payOut("nobody", "alipay", "2088000000000000");
        api.awaitStatus("/v1/payouts/nobody", "failed");
        // For a person to end.
        shop.fault("unionpay", "payout", "never_confirms", 1);
        shop.payOut("stuck", "unionpay", "6216261000000000018");
    }

    private void useVouchers() {
        shop.create("/v1/vouchers", "{'code':'TEA5','name':'五元券','amount':500,'currency':'CNY','max_uses':10}");
        shop.create("/v1/vouchers", "{'code':'OLD5','amount':500,'currency':'CNY'}");
        api.patch("/v1/vouchers/OLD5", "{'disabled':true}");
        shop.create("/v1/voucher-batches", "{'batch_no':'spring','count':3,'amount':300,'currency':'CNY'}");
        api.upload(
                "POST",
                "/v1/voucher-files?batch_no=printed&currency=CNY",
                "code,amount\nPRINTED1,2.00\n".getBytes(UTF_8));
        api.patch("/v1/voucher-batches/printed", "{'disabled':true}");
        shop.create("/v1/redemptions", "{'redemption_no':'counter','code':'TEA5'}");
        api.post("/v1/voucher-checks", "{'code':'TEA5'}");
        shop.sell("voucher", 4200, "'pay_code':'%s','voucher_code':'TEA5'", shop.payCode("wechat", "pay"));
        shop.awaitPayment("voucher", "paid");
        shop.keep("/v1/voucher-batches/spring/codes", "/v1/voucher-batches/printed");
    }

    private Caller addKeys() {
        Caller admin = shop.site.admin();
        String key = "{'key_no':'%s','merchant':%s,'scopes':['pay','read'],'signed':true,'expires_at':'%s'}";
        Instant expiry = Instant.now().plus(Duration.ofDays(30)).truncatedTo(ChronoUnit.SECONDS);
        String first = "/v1/admin/keys/"
                + text(admin.post("/v1/admin/keys", key, shop.name + "-signed", shop.id, expiry), "id");
        JsonNode second = admin.post(first + "/rotate", "{'key_no':'%s-rotated','overlap_seconds':3600}", shop.name);
        admin.post(first + "/revoke", "{'reason':'It leaked'}");
        shop.site.keep(admin, first);
        return shop.site.visitor().withKey(second);
    }

    /** Alipay's decline is followed by a reversal 15 s later. After that, nothing here changes by itself. */
    void awaitRest() {
        eventually(() -> assertThat(
                        api.get("/v1/payments/declined").at("/attempts/0/state").asString())
                .isEqualTo("reversed"));
    }

    /** A sale that needs the signed key, the channel's credentials and the webhook's secrets. */
    void useCredentials(String orderNo) {
        signed.post("/v1/payments", """
                {'order_no':'%s','amount':4200,'currency':'CNY','subject':'Tea','pay_code':'%s'}""", orderNo, shop.payCode("wechat", "pay"));
        shop.awaitPayment(orderNo, "paid");
        assertThat(webhookSecrets).allMatch(shop.site.inbox().await(shop.name, "payment.paid", orderNo)::isSignedWith);
    }

    void useSecrets() {
        useCredentials("after-upgrade");
        JsonNode redeemed = shop.create("/v1/redemptions", "{'redemption_no':'later','code':'TEA5'}");
        assertThat(redeemed.get("amount").asLong()).isEqualTo(500);
        for (String provider : List.of("wechat", "alipay", "unionpay")) {
            shop.refunded("rest-" + provider, "code-" + provider, 1250);
        }
        assertThat(page(checkoutUrl)).contains("128.00", "奶茶");
        assertThat(page(printedCode)).contains("一号桌");
    }

    private String page(String url) {
        Answer answer = shop.site.visitor().send("GET", url, new byte[0]);
        return answer.status() / 100 == 3
                ? page(answer.headers().firstValue("Location").orElseThrow())
                : new String(answer.ok().binaryValue(), UTF_8);
    }

    void revertChanges() {
        changes.forEach(shop.site::revert);
        assertThat(text(api.get(STORE), "name")).isEqualTo("北街店");
        shop.paid("after-revert", 100, "wechat");
        shop.site.inbox().await(shop.name + "-removed", "payment.paid", "after-revert");
    }
}
