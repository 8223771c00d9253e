package dev.payonce.gateway.journey;

import static dev.payonce.gateway.support.Shop.eventually;
import static dev.payonce.gateway.support.Shop.payCode;
import static dev.payonce.gateway.support.TestProviders.WECHAT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.gateway.support.Audited;
import dev.payonce.gateway.support.Http;
import dev.payonce.gateway.support.Http.Answer;
import dev.payonce.gateway.support.Shop;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

@Audited
class FirstPaymentTest {
    @Test
    void aMilkTeaIsPaidOnceAndTheShopIsTold() {
        try (var shop = new Shop(WECHAT)) {
            String code = payCode(WECHAT, "pay");
            shop.pay("tea", "pay_code", code, "terminal", "till-1", "metadata", Map.of("table", 7))
                    .expect(201);

            Answer payment = shop.await("tea", "paid");
            assertThat(payment.get("/metadata/table")).isEqualTo("7");
            assertThat(Instant.parse(payment.get("paid_at")))
                    .isAfterOrEqualTo(Instant.parse(payment.get("accepted_at")));
            assertThat(payment.get("settled_at")).isNull();
            assertThat(shop.kept()).isEqualTo(1850);
            assertThat(shop.awaitEvents("tea", "payment.paid").getFirst().data())
                    .isEqualTo(payment.json());
            eventually(() -> assertThat(shop.log("tea").list("timeline"))
                    .extracting(hop -> hop.required("name").asString())
                    .startsWith("request_received", "request_verified", "channel_chosen", "recorded")
                    .contains("provider_answered", "caller_answered", "webhook_delivered"));
            assertThat(shop.log("tea").text()).doesNotContain(code);
            assertThat(shop.api.get("/v1/payments").list("data")).containsExactly(payment.json());
        }
    }

    @Test
    void aQrCodeIsPaidAndRefundedInPart() {
        try (var shop = new Shop(WECHAT)) {
            Shop.scan(shop.qr("tea", WECHAT)).expect(200);
            assertThat(shop.await("tea", "paid").get("qr_code")).isNull();

            shop.api
                    .post("/v1/refunds", Http.fields("refund_no", "r1", "order_no", "tea", "amount", 850))
                    .expect(201);
            Answer refund = shop.api.get("/v1/refunds/r1?wait=30");
            assertThat(refund.get("status")).isEqualTo("succeeded");
            assertThat(shop.payment("tea").get("amount_refunded")).isEqualTo("850");
            assertThat(shop.kept()).isEqualTo(1000);
            assertThat(shop.api.get("/v1/refunds").list("data")).containsExactly(refund.json());
            shop.awaitEvents("tea", "payment.paid", "refund.succeeded");
        }
    }
}
