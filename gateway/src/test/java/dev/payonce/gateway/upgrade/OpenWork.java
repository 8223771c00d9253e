package dev.payonce.gateway.upgrade;

import static dev.payonce.gateway.upgrade.Caller.eventually;
import static dev.payonce.gateway.upgrade.Caller.text;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import tools.jackson.databind.JsonNode;

/** Instructions and webhooks that stay open for as long as the provider, the peer and the receiver do not answer. */
final class OpenWork {
    private final Shop shop;
    private final Shop bank;
    private final Caller api;
    private final String webhookSecret;
    private final JsonNode qr;
    private final JsonNode ourPeer;

    OpenWork(Shop shop, Shop bank) {
        this.shop = shop;
        this.bank = bank;
        api = shop.api;
        shop.site.inbox().takeDown(shop.name);
        webhookSecret = text(
                api.post(
                        "/v1/webhook-endpoints",
                        "{'url':'%s'}",
                        shop.site.inbox().url(shop.name)),
                "secret");
        shop.paid("unannounced", 1850, "alipay");
        shop.sell("unscanned", 900, "'provider':'alipay'");
        qr = shop.ordered("unscanned", "qr_code");
        shop.keep("/v1/payments/unscanned/qr.svg");

        silence();
        shop.sell("unknown", 2500, "'pay_code':'%s'", shop.payCode("alipay", "pay"));
        shop.refund("unknown", "unannounced", 600);
        shop.payOut("unknown", "alipay", "2088123456789012");
        api.post("/v1/payments/unknown/inquiries", "");
        api.post("/v1/payouts/unknown/inquiries", "");

        // The bank has not linked our key yet, so nothing that it says counts.
        shop.create("/v1/accounts", "{'account_no':'alice','currency':'CNY'}");
        shop.create("/v1/top-ups", "{'top_up_no':'cash','account_no':'alice','amount':10000}");
        ourPeer = shop.create("/v1/peers", "{'peer_no':'bank','currency':'CNY'}");
        Cards.linkPeer(shop, "bank", bank.create("/v1/peers", "{'peer_no':'late','currency':'CNY'}"));
        shop.create(
                "/v1/transfers",
                "{'transfer_no':'unknown','from_account':'alice','to_peer':'bank','to_account':'zhou','amount':3000}");
        shop.create("/v1/accounts", "{'account_no':'bob','currency':'CNY'}");
        for (String transferNo : List.of("queued", "cancelled")) {
            shop.create(
                    "/v1/transfers",
                    "{'transfer_no':'%s','from_account':'alice','to_account':'bob','amount':100}",
                    transferNo);
        }
        api.post("/v1/transfers/cancelled/cancel", "");
        api.awaitStatus("/v1/transfers/cancelled", "failed");
        eventually(() ->
                assertThat(api.get("/v1/transfers/unknown/log").get("messages")).isNotEmpty());
        assertOpen();
    }

    /** The provider does what it is asked, and answers with an error. The receiver is down. */
    void silence() {
        shop.fault("alipay", "callback", "lost", -1);
        shop.fault("alipay", "any", "error", -1);
        shop.site.inbox().takeDown(shop.name);
    }

    void assertOpen() {
        for (String path : List.of(
                "payments/unknown",
                "payments/unscanned",
                "refunds/unknown",
                "payouts/unknown",
                "transfers/unknown",
                "transfers/queued")) {
            assertThat(text(api.get("/v1/" + path), "status")).as(path).isEqualTo("accepted");
        }
    }

    void answerAgain() {
        shop.clearFaults("alipay");
        shop.site.inbox().bringUp(shop.name);
        shop.scan(qr);
        Cards.linkPeer(bank, "late", ourPeer);
    }

    /** Each ends as the other side has it, and has moved its money once. */
    void awaitEnd() {
        shop.awaitPayment("unknown", "paid");
        shop.awaitPayment("unscanned", "paid");
        for (String path : List.of("refunds/unknown", "payouts/unknown", "transfers/unknown", "transfers/queued")) {
            api.awaitStatus("/v1/" + path, "succeeded");
        }
        assertThat(shop.site
                        .inbox()
                        .await(shop.name, "payment.paid", "unannounced")
                        .isSignedWith(webhookSecret))
                .isTrue();
        assertThat(shop.balances())
                .extracting(
                        books -> text(books, "payments") + " " + text(books, "refunds") + " " + text(books, "payouts"))
                .containsExactly("5250 600 500");
        assertThat(api.get("/v1/accounts/alice").get("balance").asLong()).isEqualTo(6900);
    }
}
